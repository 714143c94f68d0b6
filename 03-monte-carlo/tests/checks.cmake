lab_baselines(cpu library)
lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 10003)

# Thousands of small runs. The same kernels are run in checking mode by the tests of edge sizes.
lab_unchecked("coverage of")
