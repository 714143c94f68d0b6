# The target emulator_dependencies: the libraries that the emulator is built on.
find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_path(EMULATOR_XXHASH_HEADERS xxhash.h REQUIRED)
find_path(EMULATOR_LIBDW_HEADERS elfutils/libdwfl.h REQUIRED)
find_path(EMULATOR_EIGEN_HEADERS Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
find_library(EMULATOR_LIBDW dw REQUIRED)

add_library(emulator_dependencies INTERFACE)
target_include_directories(emulator_dependencies SYSTEM INTERFACE
  "${EMULATOR_XXHASH_HEADERS}" "${EMULATOR_LIBDW_HEADERS}" "${EMULATOR_EIGEN_HEADERS}")
target_compile_definitions(emulator_dependencies INTERFACE EIGEN_NO_DEBUG)
target_link_libraries(emulator_dependencies INTERFACE
  fmt::fmt nlohmann_json::nlohmann_json TBB::tbb "${EMULATOR_LIBDW}" Threads::Threads ${CMAKE_DL_LIBS})
