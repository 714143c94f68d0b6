lab_sanitize(memcheck racecheck initcheck synccheck ARGS --n 100003
  --step one-per-thread --step strided --step grid-stride --step vectorized --step thrust
  --step pageable --step pinned-overlap)

lab_baselines(thrust cpu)
