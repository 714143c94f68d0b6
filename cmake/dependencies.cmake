# The course's libraries. This file of the emulator's finds or fetches them, and declares the ones
# that both projects use: lab_fmt, lab_json and lab_doctest.
include("${LAB_ROOT}/tools/emulator/cmake/libraries.cmake")

find_package(CUDAToolkit 12.8 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_program(LAB_COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")

lab_header_library(cli11 CLI/CLI.hpp # 2.4.2
  https://github.com/CLIUtils/CLI11/archive/6c7b07a878ad834957b98d0f9ce1dbe0cb204fc9.tar.gz include)
lab_find_test_libraries()

# doctest's own script gives each test case to CTest. It comes with the headers.
find_file(LAB_DOCTEST_SCRIPT doctest.cmake REQUIRED
          HINTS "${LAB_doctest_HEADERS}/scripts/cmake" "${LAB_doctest_HEADERS}/../lib/cmake/doctest"
          PATH_SUFFIXES lib/cmake/doctest lib64/cmake/doctest lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/doctest)
include("${LAB_DOCTEST_SCRIPT}")

# So that compile_flags.txt can name the toolkit's headers, wherever they are.
find_path(toolkit_headers cuda_runtime.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(CREATE_LINK "${toolkit_headers}" "${CMAKE_BINARY_DIR}/toolkit-headers" SYMBOLIC)
