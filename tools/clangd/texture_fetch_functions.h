// CUDA 12 removed this header, and older releases of clang still include it.
