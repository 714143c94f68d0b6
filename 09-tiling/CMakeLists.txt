cmake_minimum_required(VERSION 3.25)
project(09-tiling LANGUAGES C CXX)
include(../cmake/lab.cmake)

# `mma` needs compute capability 8.0.
if(LAB_BACKEND STREQUAL gpu OR CMAKE_CUDA_ARCHITECTURES LESS 80)
  set(may_skip MAY_SKIP mma)
endif()
if(TARGET lab_cublas)
  lab_lesson(BENCH_LIBRARIES lab_cublas ${may_skip})
  target_compile_definitions(${PROJECT_NAME} PRIVATE LAB_HAS_CUBLAS)
else()
  lab_lesson(WITHOUT bench/baselines/cublas.cpp ${may_skip})
endif()
