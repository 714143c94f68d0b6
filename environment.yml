# The whole toolchain, with no root. docs/setup.md says when ./lab makes this environment.
# conda-forge has no stb, so CMake takes the installed one or fetches it.
name: cuda-lab
channels: [conda-forge, nodefaults]
dependencies:
  # 12.9 builds for sm_103 and sm_121, which 12.8 does not. It runs on driver 525, where 13 needs 580.
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cuda-profiler-api
  - cuda-sanitizer-api # compute-sanitizer
  - libcurand-dev
  - gcc=13
  - gxx=13
  - binutils
  - cmake>=3.25
  - ninja
  - pkg-config
  - python>=3.9
  - cli11
  - nlohmann_json
  - fmt
  - tbb-devel
  - elfutils # libdw
  - xxhash
  - eigen=3.4
  - zlib
  - doctest
  - pytest
  - ocl-icd
  - ocl-icd-system # lets the loader find the drivers in /etc/OpenCL/vendors, NVIDIA's among them
  - opencl-headers
  - pocl-cpu # OpenCL on the host; plain `pocl` would add a second driver for the GPU
