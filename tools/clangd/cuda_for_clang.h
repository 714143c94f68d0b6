// What nvcc declares before a .cu file's first line, for clangd. See .clangd.
#pragma once

// Older releases of clang declare texture references, which CUDA 12 removed.
#if __clang_major__ < 16
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#endif

#if __clang_major__ >= 22
#include <__clang_cuda_runtime_wrapper.h>
#else
// clangd saves a file's includes. On loading them, older releases take the host's `new` and
// `delete` and the device's for the same functions, and then refuse one, or crash. So clang's
// header with the device's is left out, and these stand for both. The attribute keeps them apart
// from the host's.
#include <new>
#define __CLANG_CUDA_WRAPPERS_NEW
#include <__clang_cuda_runtime_wrapper.h>
#define LAB_FOR_BOTH __host__ __device__ __attribute__((enable_if(true, "")))
LAB_FOR_BOTH void* operator new(__SIZE_TYPE__);
LAB_FOR_BOTH void* operator new[](__SIZE_TYPE__);
LAB_FOR_BOTH void operator delete(void*) noexcept;
LAB_FOR_BOTH void operator delete[](void*) noexcept;
#undef LAB_FOR_BOTH
#endif
