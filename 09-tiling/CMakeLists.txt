cmake_minimum_required(VERSION 3.25)
project(09-tiling LANGUAGES C CXX)
include(../cmake/lab.cmake)

# `mma` needs compute capability 8.0.
if(TARGET lab_cublas)
  lab_lesson(BENCH_LIBRARIES lab_cublas MAY_SKIP mma)
  target_compile_definitions(${PROJECT_NAME} PRIVATE LAB_HAS_CUBLAS)
else()
  lab_lesson(WITHOUT bench/baselines/cublas.cpp MAY_SKIP mma)
endif()
