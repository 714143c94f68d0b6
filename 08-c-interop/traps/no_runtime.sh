#!/bin/sh
# gcc misses functions that neither source file names.
# Its sources are in no_runtime/. To run it, from this folder:
#
#   sh no_runtime.sh

# shellcheck source=08-c-interop/traps/support/scratch_folder.sh
. "$(dirname "$0")/support/scratch_folder.sh"

show 'nvcc -c scale.cu && gcc -c main.c'
show 'nm -C scale.o | grep -E "U (__cudaRegisterFunction|operator new)"'
show 'gcc main.o scale.o' || true                             # the first try, with no library
show 'gcc main.o scale.o -lcudart_static -ldl -lrt -lpthread'
echo "right: it links"
