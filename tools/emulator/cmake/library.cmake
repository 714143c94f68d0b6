# The target cudaemu, which is lib/libcudaemu.so.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
# The runtime API is not where the time goes, so it is compiled as one unit, and unoptimized.
file(GLOB slow_sources CONFIGURE_DEPENDS src/runtime/*.cpp src/libraries/curand.cpp src/wiring.cpp
  src/profile/entry_points.cpp)
list(REMOVE_ITEM sources ${slow_sources})
if(NOT EMULATOR_HAS_CUBLAS)
  list(FILTER sources EXCLUDE REGEX "/src/libraries/cublas/")
endif()
add_library(cudaemu SHARED ${sources})
add_library(cudaemu-runtime STATIC ${slow_sources} "${generated}/unsupported.inc" "${generated}/per_thread.inc")

# The time model's constants, as one JSON object in a C++ string.
file(GLOB cards CONFIGURE_DEPENDS measure/constants/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${cards})
set(constants "{}")
foreach(file IN LISTS cards)
  get_filename_component(card "${file}" NAME_WE)
  file(READ "${file}" text)
  string(JSON constants SET "${constants}" ${card} "${text}")
endforeach()
file(CONFIGURE OUTPUT "${generated}/constants.inc" CONTENT "R\"(@constants@)\"" @ONLY)

set_target_properties(cudaemu PROPERTIES NO_SONAME ON
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  LINK_DEPENDS "${PROJECT_SOURCE_DIR}/cmake/exports.map")
# It comes last, so that the linker takes the optimized copy of any template that both have.
target_link_libraries(cudaemu PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,cudaemu-runtime>")
target_link_options(cudaemu PRIVATE ${EMULATOR_FLAGS} -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,--wrap=__cxa_atexit
  "-Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")

# Most of a small file's compile time goes on the standard headers, so a folder is one unit.
set_target_properties(cudaemu PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(folder checks checks/copies checks/host checks/races checks/unset engine isa isa/matrix
               isa/texture libraries/cublas ptx record report support)
  file(GLOB group src/${folder}/*.cpp)
  list(REMOVE_ITEM group ${slow_sources})
  string(MAKE_C_IDENTIFIER ${folder} name)
  set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${name})
endforeach()
# These two folders share the work on each access, which is quicker if it can be inlined.
file(GLOB_RECURSE group src/profile/*.cpp)
list(REMOVE_ITEM group ${slow_sources})
set_source_files_properties(${group} PROPERTIES UNITY_GROUP profile)
set_target_properties(cudaemu-runtime PROPERTIES
  POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(src/libraries/curand.cpp src/runtime/unsupported.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(src/support/workers.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
# GCC 12 sees faults in its own AVX-512 header, which xxHash uses.
set_source_files_properties(src/support/hash.cpp PROPERTIES COMPILE_OPTIONS "-Wno-uninitialized;-Wno-maybe-uninitialized")

string(JOIN ":" system_headers ${CUDAToolkit_INCLUDE_DIRS} ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
foreach(target cudaemu cudaemu-runtime)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE src "${generated}" PUBLIC include)
  target_include_directories(${target} SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE emulator_dependencies)
  target_compile_options(${target} PRIVATE ${EMULATOR_ARCH_FLAGS} -fno-strict-aliasing -fno-semantic-interposition
    -Wall -Wextra -Wno-missing-field-initializers)
  target_compile_definitions(${target} PRIVATE "EMULATOR_SYSTEM_HEADERS=\"${system_headers}\""
    "EMULATOR_CUDART=\"${CUDA_cudart_LIBRARY}\"" "EMULATOR_CURAND=\"${CUDA_curand_LIBRARY}\"")
endforeach()
target_compile_options(cudaemu PRIVATE -O2 -ffp-contract=off -fno-math-errno -fno-trapping-math
  -fvect-cost-model=dynamic ${EMULATOR_FLAGS})
target_compile_options(cudaemu-runtime PRIVATE -O0 ${EMULATOR_FLAGS})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(cudaemu PRIVATE -mprefer-vector-width=512)  # a warp's floats are two of those
endif()
