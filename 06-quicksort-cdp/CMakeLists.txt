cmake_minimum_required(VERSION 3.25)
project(06-quicksort-cdp LANGUAGES C CXX)
include(../cmake/lab.cmake)

lab_lesson(DEVICE_LAUNCHES MAY_SKIP plain-recursive)
