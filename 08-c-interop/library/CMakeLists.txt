add_library(vecops_objects OBJECT)
target_sources(vecops_objects PRIVATE engine.cu vecops.cpp)
target_include_directories(vecops_objects PUBLIC .)
target_link_libraries(vecops_objects PUBLIC lab_common)

add_library(vecops_static STATIC)
target_link_libraries(vecops_static PUBLIC vecops_objects)
set_target_properties(vecops_static PROPERTIES OUTPUT_NAME vecops)

# The CUDA runtime is linked in, and the version script hides it along with all our C++ names.
add_library(vecops SHARED)
target_link_libraries(vecops PRIVATE vecops_objects)
target_link_options(vecops PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/vecops.map")
set_target_properties(vecops PROPERTIES VERSION 1.2.0 SOVERSION 1)

# An archive does not record what it needs, so both package files say it.
if(LAB_BACKEND STREQUAL gpu)
  get_target_property(runtime CUDA::cudart_static IMPORTED_LOCATION)
else()
  install(TARGETS cudaemu DESTINATION lib)
  set(runtime -lcudaemu)
endif()
set(static_needs ${runtime} -lstdc++ -lm -ldl -lrt -lpthread)
list(TRANSFORM static_needs REPLACE " " "\\\\ " OUTPUT_VARIABLE static_flags)
list(JOIN static_flags " " static_flags)
configure_file(vecops.pc.in vecops.pc @ONLY)
configure_file(vecops-config.cmake.in vecops-config.cmake @ONLY)

install(TARGETS vecops vecops_static DESTINATION lib)
install(FILES vecops.h DESTINATION include)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/vecops.pc" DESTINATION lib/pkgconfig)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/vecops-config.cmake" DESTINATION lib/cmake/vecops)
