# A project of its own, in C alone, which uses the installed library both ways.
cmake_minimum_required(VERSION 3.25)
project(use-vecops LANGUAGES C)
find_package(vecops REQUIRED)

foreach(kind shared static)
  add_executable(use-${kind} use.c)
  target_link_libraries(use-${kind} PRIVATE vecops::${kind})
endforeach()
