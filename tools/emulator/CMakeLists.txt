cmake_minimum_required(VERSION 3.25)
project(cuda-emulator VERSION 1.0.0 LANGUAGES CXX)
find_package(CUDAToolkit 12.8 REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
include(cmake/dependencies.cmake)
find_path(EMULATOR_TOOLKIT_HEADERS cuda_runtime_api.h
  PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
# A toolkit may be installed without cuBLAS, and then no program can call it.
find_file(EMULATOR_HAS_CUBLAS cublasLt.h PATHS "${EMULATOR_TOOLKIT_HEADERS}" NO_DEFAULT_PATH)
# Every 64-bit Arm has the vector instructions that matter, and a virtual one may claim more than it has.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(EMULATOR_ARCH_FLAGS -march=native CACHE STRING "Chooses the host's vector instructions")
endif()
set(EMULATOR_FLAGS "" CACHE STRING "More flags for the library alone, such as -fsanitize=thread")

# The build tree is laid out like an installation, so bin/nvcc-emu works in both.
include(cmake/toolkit-layout.cmake)
set(EMULATOR_NVCC "${PROJECT_BINARY_DIR}/bin/nvcc-emu")
configure_file(nvcc-emu "${EMULATOR_NVCC}" COPYONLY)
file(GLOB compiler_modules CONFIGURE_DEPENDS compiler/nvcc_emu/*.py)
foreach(module IN LISTS compiler_modules)
  get_filename_component(name "${module}" NAME)
  configure_file("${module}" "${PROJECT_BINARY_DIR}/lib/cuda-emulator/nvcc_emu/${name}" COPYONLY)
endforeach()
emulator_lay_out_toolkit("${PROJECT_BINARY_DIR}" ""
  "${CUDAToolkit_NVCC_EXECUTABLE}" "${EMULATOR_TOOLKIT_HEADERS}")

set(generated "${PROJECT_BINARY_DIR}/generated")
add_custom_command(OUTPUT "${generated}/unsupported.inc" "${generated}/per_thread.inc"
  COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/cmake/generate_stubs.py"
    "${EMULATOR_TOOLKIT_HEADERS}" "${generated}"
  DEPENDS cmake/generate_stubs.py VERBATIM)

include(cmake/library.cmake)

install(TARGETS cudaemu LIBRARY DESTINATION lib)
install(PROGRAMS nvcc-emu DESTINATION bin)
install(FILES ${compiler_modules} DESTINATION lib/cuda-emulator/nvcc_emu)
install(FILES include/cuda_emulator.h DESTINATION include)
install(CODE "
  include([[${PROJECT_SOURCE_DIR}/cmake/toolkit-layout.cmake]])
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  emulator_lay_out_toolkit(\"\${prefix}\" \"\$ENV{DESTDIR}\"
    [[${CUDAToolkit_NVCC_EXECUTABLE}]] [[${EMULATOR_TOOLKIT_HEADERS}]])")

option(EMULATOR_TESTS "Build the emulator's tests" ON)
if(EMULATOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
