# Everything that a lesson's CMakeLists.txt needs, whether the lesson is built alone or with the rest.
include_guard(GLOBAL)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH LAB_ROOT)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# No multiply-add is fused behind the code's back on the host, so references round as written.
set(host_flags -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
list(JOIN host_flags "," through_nvcc)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=${through_nvcc}>")

enable_testing()
include(GNUInstallDirs)
include("${LAB_ROOT}/cmake/dependencies.cmake")
include("${LAB_ROOT}/cmake/backend.cmake")
include("${LAB_ROOT}/cmake/lesson.cmake")
include("${LAB_ROOT}/cmake/traps.cmake")
include("${LAB_ROOT}/cmake/tests.cmake")
include("${LAB_ROOT}/cmake/cases.cmake")
include("${LAB_ROOT}/cmake/exercises.cmake")
add_subdirectory("${LAB_ROOT}/tools/harness" "${CMAKE_BINARY_DIR}/harness")
