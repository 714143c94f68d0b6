lab_baselines(xorwow mrg32k3a mtgp32 philox sobol)
lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 10001 --distribution normal)
