// What nvcc declares before a .cu file's first line, for clangd. See .clangd.
#pragma once

// Older releases of clang declare texture references, which CUDA 12 removed.
#if __clang_major__ < 16
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#endif
#include <__clang_cuda_runtime_wrapper.h>
