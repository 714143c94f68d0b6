# The target emulator_dependencies: the libraries that the emulator is built on.
include("${CMAKE_CURRENT_LIST_DIR}/libraries.cmake")
find_package(Threads REQUIRED)
lab_header_library(xxhash xxhash.h # 0.8.2
  https://github.com/Cyan4973/xxHash/archive/bbb27a5efb85b92a0486cf361a8635715a53f6ba.tar.gz .)
lab_header_library(eigen3 Eigen/Core # 3.4.0
  https://gitlab.com/libeigen/eigen/-/archive/3147391d946bb4b6c68edd901f2add6ac1f31f8c/eigen-3147391d946bb4b6c68edd901f2add6ac1f31f8c.tar.gz .)
target_compile_definitions(lab_eigen3 INTERFACE EIGEN_NO_DEBUG)

# Its compiled library, where there is one, makes our build shorter than its headers alone do.
find_package(fmt 8 QUIET)
if(NOT fmt_FOUND)
  add_library(fmt::fmt ALIAS lab_fmt)
endif()

find_package(TBB 2021 CONFIG QUIET)
if(NOT TBB_FOUND)
  lab_fetch(tbb # 2022.3.0
    https://github.com/uxlfoundation/oneTBB/archive/f1862f38f83568d96e814e469ab61f88336cc595.tar.gz)
  file(GLOB sources "${tbb_SOURCE_DIR}/src/tbb/*.cpp")
  lab_fetched_library(lab_tbb SOURCES ${sources} HEADERS "${tbb_SOURCE_DIR}/include")
  # These are what its own build gives a static library.
  target_compile_definitions(lab_tbb PRIVATE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED)
  target_compile_options(lab_tbb PRIVATE -O1 -flifetime-dse=1 -fwrapv -fno-delete-null-pointer-checks)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(lab_tbb PRIVATE -mrtm -mwaitpkg)
  endif()
  add_library(TBB::tbb ALIAS lab_tbb)
endif()

find_path(EMULATOR_LIBDW_HEADERS elfutils/libdw.h)
find_library(EMULATOR_LIBDW dw)
if(EMULATOR_LIBDW_HEADERS AND EMULATOR_LIBDW)
  add_library(lab_libdw INTERFACE)
  target_include_directories(lab_libdw SYSTEM INTERFACE "${EMULATOR_LIBDW_HEADERS}")
  target_link_libraries(lab_libdw INTERFACE "${EMULATOR_LIBDW}")
else()
  include("${CMAKE_CURRENT_LIST_DIR}/libdw.cmake")
endif()

add_library(emulator_dependencies INTERFACE)
target_link_libraries(emulator_dependencies INTERFACE
  fmt::fmt lab_json lab_xxhash lab_eigen3 TBB::tbb lab_libdw Threads::Threads ${CMAKE_DL_LIBS})
