cmake_minimum_required(VERSION 3.25)
project(05-julia LANGUAGES C CXX)
include(../cmake/lab.cmake)

lab_header_library(stb stb_image_write.h
  https://github.com/nothings/stb/archive/31c1ad37456438565541f4919958214b6e762fb4.tar.gz .)
lab_find_zlib()

lab_lesson(LIBRARIES lab_stb BENCH_LIBRARIES ZLIB::ZLIB)
