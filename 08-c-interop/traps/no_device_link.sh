#!/bin/sh
# With -rdc=true, gcc misses a function that no library has.
# Its sources are in no_device_link/. To run it, from this folder:
#
#   sh no_device_link.sh

# shellcheck source=08-c-interop/traps/support/scratch_folder.sh
. "$(dirname "$0")/support/scratch_folder.sh"

show 'nvcc -rdc=true -c scale.cu && gcc -c main.c'
show 'nm scale.o | grep RegisterLinkedBinary'
show 'gcc main.o scale.o -lcudart_static -lstdc++ -ldl -lrt -lpthread'
echo "right: it links"
