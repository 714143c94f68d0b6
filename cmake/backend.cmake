# Chooses the backend. nvcc compiles for both, and they differ in what programs are linked with:
# the targets lab_cuda and lab_curand stand for the toolkit's libraries or for the emulator. So does
# lab_cublas, if the toolkit has cuBLAS.
set(LAB_BACKEND auto CACHE STRING "gpu, cpu, or auto for gpu where there is one")

execute_process(COMMAND sh "${LAB_ROOT}/cmake/gpu-architectures.sh"
                OUTPUT_VARIABLE installed_gpus OUTPUT_STRIP_TRAILING_WHITESPACE)
string(REPLACE "\n" ";" installed_gpus "${installed_gpus}")
if(LAB_BACKEND STREQUAL auto)
  if(installed_gpus)
    set(LAB_BACKEND gpu)
  else()
    set(LAB_BACKEND cpu)
  endif()
elseif(NOT LAB_BACKEND MATCHES "^(gpu|cpu)$")
  message(FATAL_ERROR "LAB_BACKEND is '${LAB_BACKEND}'; it must be gpu, cpu or auto")
endif()

# The emulated card is the one that $LAB_CARD names, or else the last one. nvcc-emu knows them all.
function(lab_choose_card)
  set(LAB_CARD h100 CACHE STRING "The emulated card that programs are built for")
  set(card "$ENV{LAB_CARD}")
  if(card STREQUAL "")
    set(card "${LAB_CARD}")
  endif()
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env "LAB_CARD=${card}" "${Python3_EXECUTABLE}" -B -m nvcc_emu.targets
                  WORKING_DIRECTORY "${LAB_ROOT}/tools/emulator/compiler" RESULT_VARIABLE failed
                  OUTPUT_VARIABLE architecture ERROR_VARIABLE reason OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(failed)
    message(FATAL_ERROR "${reason}")
  endif()
  set_property(CACHE LAB_CARD PROPERTY VALUE "${card}")
  set(CMAKE_CUDA_ARCHITECTURES ${architecture} PARENT_SCOPE)
endfunction()

if(LAB_BACKEND STREQUAL cpu)
  lab_choose_card()
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
  # 75 is a T4, the oldest that CUDA 13 builds for. "native" would be an error with no GPU.
  if(NOT installed_gpus)
    set(installed_gpus 75)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${installed_gpus}" CACHE STRING "GPUs to build for")
endif()
if(NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "nvcc")
endif()
enable_language(CUDA)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)  # which CMake knows only from 3.25.2

add_library(lab_cuda INTERFACE)
add_library(lab_curand INTERFACE)
if(LAB_BACKEND STREQUAL gpu)
  target_link_libraries(lab_cuda INTERFACE CUDA::cudart_static)
  target_link_libraries(lab_curand INTERFACE CUDA::curand)
  message(STATUS "Backend: gpu, for architectures ${CMAKE_CUDA_ARCHITECTURES}")
else()
  add_subdirectory("${LAB_ROOT}/tools/emulator" "${CMAKE_BINARY_DIR}/emulator")
  set(LAB_NVCC_EMU "${CMAKE_BINARY_DIR}/emulator/bin/nvcc-emu")
  set(CMAKE_CUDA_COMPILER_LAUNCHER "${Python3_EXECUTABLE}" "${LAB_NVCC_EMU}")
  # A build system does not watch a launcher, but it compiles again when a flag changes.
  get_directory_property(modules DIRECTORY "${LAB_ROOT}/tools/emulator" DEFINITION compiler_modules)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E cat ${modules} OUTPUT_VARIABLE launcher_text)
  string(MD5 launcher_hash "${launcher_text}")
  string(APPEND CMAKE_CUDA_FLAGS " -DLAB_NVCC_EMU_HASH=${launcher_hash}")
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  set(CMAKE_CUDA_RESOLVE_DEVICE_SYMBOLS OFF)  # the emulator links device code as the program runs
  # Installed programs are in bin/ and in libexec/cuda-lab/<lesson>/, and the emulator is in lib/.
  set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../lib" "$ORIGIN/../../../lib")
  # By name, since the library has no soname, and a program would record the path that it is given.
  target_link_libraries(lab_cuda INTERFACE -lcudaemu)
  target_link_directories(lab_cuda INTERFACE "${CMAKE_BINARY_DIR}/emulator/lib")
  target_include_directories(lab_cuda SYSTEM INTERFACE
                             $<TARGET_PROPERTY:cudaemu,INTERFACE_INCLUDE_DIRECTORIES>)
  add_dependencies(lab_cuda cudaemu)
  # Reports name the host's lines too.
  target_compile_options(lab_cuda INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:-g1;-fno-optimize-sibling-calls>")
  target_link_libraries(lab_curand INTERFACE lab_cuda)
  message(STATUS "Backend: cpu. Kernels run on an emulated ${LAB_CARD}, and their times are estimates")
endif()

if(LAB_BACKEND STREQUAL gpu AND TARGET CUDA::cublas)
  add_library(lab_cublas INTERFACE)
  target_link_libraries(lab_cublas INTERFACE CUDA::cublas)
elseif(LAB_BACKEND STREQUAL cpu AND EMULATOR_HAS_CUBLAS)
  add_library(lab_cublas ALIAS lab_cuda)
endif()
