lab_baselines(cub cpu)

lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 100003 --data wide)

# Checking 2^25 accesses would take gigabytes.
lab_unchecked("exact flushes its bins")
