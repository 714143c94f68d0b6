cmake_minimum_required(VERSION 3.25)
project(03-monte-carlo LANGUAGES C CXX)
include(../cmake/lab.cmake)

lab_lesson(LIBRARIES CUDA::curand)

# The approximate square root is off by an ulp or two, far under the sampling error. Guarding it
# against subnormals, which no sample is, would take a quarter of the instructions. The tuned step
# and its peer get both options alike.
set_source_files_properties(steps/fused.cu peers/library.cu PROPERTIES
                            COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CUDA>:-prec-sqrt=false;-ftz=true>")
