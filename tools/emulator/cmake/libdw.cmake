# The target lab_libdw, from elfutils' sources. Its own build needs Make, m4 and an installed zlib,
# and makes much else. The part that reads debug information is plain C, so that is compiled here.
enable_language(C)
lab_find_zlib()
lab_fetch(elfutils https://sourceware.org/elfutils/ftp/0.192/elfutils-0.192.tar.bz2
  URL_HASH SHA256=616099beae24aba11f9b63d86ca6cc8d566d968b802391334c91df54eab416b4)
set(from "${elfutils_SOURCE_DIR}")
set(made "${PROJECT_BINARY_DIR}/libdw")

# What its configure script finds with glibc and GCC.
file(CONFIGURE OUTPUT "${made}/private/config.h" CONTENT [[
#define HAVE_DECL_MEMPCPY 1
#define HAVE_DECL_MEMRCHR 1
#define HAVE_DECL_POWEROF2 1
#define HAVE_DECL_RAWMEMCHR 1
#define HAVE_DECL_REALLOCARRAY 1
#define HAVE_ERROR_H 1
#define HAVE_MREMAP 1
#define HAVE_STDATOMIC_H 1
#define HAVE_VISIBILITY 1
#include <eu-config.h>
]])
file(COPY "${from}/libdw/dwarf.h" "${from}/libelf/gelf.h" "${from}/libelf/libelf.h" DESTINATION "${made}/include")
file(COPY "${from}/libdw/libdw.h" DESTINATION "${made}/include/elfutils")

file(GLOB sources "${from}/libdw/*.c" "${from}/libelf/*.c")
lab_fetched_library(lab_libdw HEADERS "${made}/include" SOURCES ${sources}
  "${from}/lib/eu-search.c" "${from}/lib/next_prime.c" "${from}/libebl/eblclosebackend.c"
  "${from}/libdwelf/dwelf_dwarf_gnu_debugaltlink.c")
target_include_directories(lab_libdw PRIVATE "${made}/private" "${from}" "${from}/lib" "${from}/libdw"
  "${from}/libasm" "${from}/libdwelf" "${from}/libdwfl" "${from}/libebl" "${from}/libelf")
target_compile_definitions(lab_libdw PRIVATE _GNU_SOURCE HAVE_CONFIG_H)
target_compile_options(lab_libdw PRIVATE -O1)
target_link_libraries(lab_libdw PRIVATE ZLIB::ZLIB)
