lab_sanitize(memcheck racecheck initcheck synccheck ARGS --width 101 --height 67 --output /dev/null)
lab_baselines(cpu)
