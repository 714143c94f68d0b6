cmake_minimum_required(VERSION 3.25)
project(03-monte-carlo LANGUAGES C CXX)
include(../cmake/lab.cmake)

lab_lesson(LIBRARIES lab_curand BENCH_LIBRARIES lab_statistics)

# steps/4_fused.cuh explains these options, and its baseline gets them too. They change only float
# arithmetic, which of the others only `plain-fused` and `importance` use.
set_source_files_properties(bench/steps.cu bench/baselines/library.cu PROPERTIES
                            COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CUDA>:-prec-sqrt=false;-ftz=true>")
