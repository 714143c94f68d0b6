# lab_emulator stands in for the CUDA runtime, and emulator_compile() for nvcc.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  message(FATAL_ERROR "The emulator needs g++; choose it with CXX=g++ in a fresh build folder")
endif()

find_package(Boost 1.71 CONFIG QUIET COMPONENTS context)
if(NOT Boost_FOUND)
  message(STATUS "Boost.Context is not installed: fetching Boost 1.86.0")
  set(BOOST_INCLUDE_LIBRARIES context)
  FetchContent_Declare(Boost SYSTEM URL
    https://github.com/boostorg/boost/releases/download/boost-1.86.0/boost-1.86.0-cmake.tar.xz)
  FetchContent_MakeAvailable(Boost)
endif()

add_library(lab_emulator STATIC
  src/atomics.cpp src/barriers.cpp src/builtins.cpp src/device_api.cpp src/faults.cpp src/hooks.cpp
  src/launch.cpp src/memory.cpp src/memory_api.cpp src/page_faults.cpp src/races.cpp
  src/scheduler.cpp src/shared_memory.cpp src/stream_api.cpp)
target_link_libraries(lab_emulator PRIVATE Boost::context)
set(toolkit_headers ${CUDAToolkit_INCLUDE_DIRS})
list(TRANSFORM toolkit_headers APPEND /cccl OUTPUT_VARIABLE thrust_headers)  # its place since CUDA 13
target_include_directories(lab_emulator PUBLIC include)  # not SYSTEM, so that it is searched first
target_include_directories(lab_emulator SYSTEM PUBLIC ${thrust_headers} ${toolkit_headers})
target_compile_definitions(lab_emulator INTERFACE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# Reports name lines in the user's code, and pass over frames that have none, such as these.
target_compile_options(lab_emulator PRIVATE -O2 -g0 INTERFACE -g1)

# Where the library that the emulator needs is, for a program that is linked outside this build.
get_target_property(imported Boost::context IMPORTED)
if(imported)
  get_target_property(EMULATOR_FIBER_LIBRARY Boost::context LOCATION)
else()
  set(EMULATOR_FIBER_LIBRARY -lboost_context)
endif()
set(EMULATOR_FIBER_LIBRARY "${EMULATOR_FIBER_LIBRARY}" PARENT_SCOPE)

function(emulator_compile target)
  list(FILTER ARGN INCLUDE REGEX "\\.cu$")
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set_source_files_properties(${ARGN} PROPERTIES
    LANGUAGE CXX OBJECT_DEPENDS "${here}/compile.py;${here}/rewrite.py")
  set_target_properties(${target} PROPERTIES
    CXX_COMPILER_LAUNCHER "${Python3_EXECUTABLE};-B;${here}/compile.py")
endfunction()
