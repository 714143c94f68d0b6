if(TARGET lab_cublas)
  lab_baselines(cublas cublas-half)
endif()
lab_sanitize(memcheck racecheck initcheck synccheck ARGS --m 150 --n 133 --k 301
  --step per-element --step shared-tiles --step register-tiles --step double-buffered --step wmma --step mma)
