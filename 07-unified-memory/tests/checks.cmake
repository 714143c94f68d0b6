lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 10003)
