# Takes each library from the machine if it is there, and otherwise fetches one release of it, named
# by its commit or its hash, which unlike a tag cannot be moved. A project that holds the emulator
# may include this file too, and then shares these libraries with it.
include_guard(GLOBAL)
include(FetchContent)

# lab_fetch(name url [URL_HASH hash]): unpacks an archive, and sets <name>_SOURCE_DIR. None of the
# library's own CMake code runs, so its age does not matter, and it changes none of our settings.
function(lab_fetch name url)
  message(STATUS "${name} is not installed: fetching ${url}")
  FetchContent_Declare(${name} URL ${url} ${ARGN} SOURCE_SUBDIR not-built DOWNLOAD_EXTRACT_TIMESTAMP OFF)
  FetchContent_MakeAvailable(${name})
  set(${name}_SOURCE_DIR "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# Declares the target lab_<name> for a header-only library. `folder` is where its archive keeps the
# headers.
function(lab_header_library name header url folder)
  find_path(LAB_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  set(headers "${LAB_${name}_INCLUDE_DIR}")
  if(NOT headers)
    lab_fetch(${name} ${url})
    set(headers "${${name}_SOURCE_DIR}/${folder}")
  endif()
  set(LAB_${name}_HEADERS "${headers}" CACHE INTERNAL "Where ${header} is, installed or fetched")
  add_library(lab_${name} INTERFACE)
  target_include_directories(lab_${name} SYSTEM INTERFACE "${headers}")
endfunction()

# lab_fetched_library(target SOURCES files... HEADERS folders...): a static library, so that nothing
# has to be found when a program runs, or installed beside it.
function(lab_fetched_library target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;HEADERS")
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${given_SOURCES})
  target_include_directories(${target} SYSTEM PUBLIC ${given_HEADERS})
  target_compile_options(${target} PRIVATE -w)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_STANDARD 11)
endfunction()

# Declares ZLIB::ZLIB.
function(lab_find_zlib)
  if(NOT TARGET lab_zlib)
    find_package(ZLIB QUIET)
  endif()
  if(TARGET ZLIB::ZLIB)
    return()
  endif()
  lab_fetch(zlib https://github.com/madler/zlib/archive/51b7f2abdade71cd9bb0e7a373ef2610ec6f9daf.tar.gz) # 1.3.1
  set(sources adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c uncompr.c zutil.c)
  list(TRANSFORM sources PREPEND "${zlib_SOURCE_DIR}/")
  lab_fetched_library(lab_zlib SOURCES ${sources} HEADERS "${zlib_SOURCE_DIR}")
  add_library(ZLIB::ZLIB ALIAS lab_zlib)
endfunction()

# Declares lab_doctest, and sets LAB_PYTEST_DIR for PYTHONPATH. The rest still builds if pytest
# cannot be had.
function(lab_find_test_libraries)
  if(TARGET lab_doctest)
    return()
  endif()
  lab_header_library(doctest doctest/doctest.h # 2.4.11
    https://github.com/doctest/doctest/archive/ae7a13539fb71f270b87eb2e874fbac80bc8dda2.tar.gz .)

  set(LAB_PYTEST_DIR "${CMAKE_BINARY_DIR}/_deps/pytest" CACHE PATH "Holds pytest, if Python lacks it")
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${LAB_PYTEST_DIR}"
                          "${Python3_EXECUTABLE}" -c "import pytest"
                  RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    message(STATUS "pytest is not installed: fetching it with pip")
    execute_process(COMMAND "${Python3_EXECUTABLE}" -m pip install --quiet --retries 1
                            --target "${LAB_PYTEST_DIR}"
                            -r "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../tests/requirements.txt"
                    RESULT_VARIABLE status)
  endif()
  if(NOT status EQUAL 0)
    message(WARNING "The tests that are written in Python will fail until you install pytest")
  endif()
endfunction()

lab_header_library(json nlohmann/json.hpp # 3.11.3
  https://github.com/nlohmann/json/archive/9cca280a4d0ccf0c08f47a99aa71d1b0e52f8d03.tar.gz include)
lab_header_library(fmt fmt/format.h # 11.0.2
  https://github.com/fmtlib/fmt/archive/0c9fce2ffefecfdce794e1859584e25877b7b592.tar.gz include)
target_compile_definitions(lab_fmt INTERFACE FMT_HEADER_ONLY)
