cmake_minimum_required(VERSION 3.25)
project(08-c-interop LANGUAGES C CXX)
include(../cmake/lab.cmake)

add_subdirectory(library)
lab_lesson(LIBRARIES vecops_static)
set_target_properties(${PROJECT_NAME} PROPERTIES LINKER_LANGUAGE C)
add_dependencies(${PROJECT_NAME} vecops)
target_compile_definitions(${PROJECT_NAME} PRIVATE
  "NVCC=\"${CUDAToolkit_NVCC_EXECUTABLE}\"" "CUDA_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\"")
