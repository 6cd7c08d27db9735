// Comes before a file that uses Thrust or libcu++, whose headers are CCCL's own.
//
// Under nvcc those headers are full of PTX. So CCCL is configured here while it cannot see CUDA's
// macros. It then chooses its portable C++, which kernels may call like any system header's.
#ifndef CUEMU_CCCL_H
#define CUEMU_CCCL_H

// CCCL would take these types' private members from NVIDIA's own headers.
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_BF16_SUPPORT
#define CCCL_DISABLE_NVTX // Its ranges keep their state on the host, even when a kernel is the
                          // caller.

#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDACC__
#undef __NVCC__
#undef __CUDA_ARCH__
#include <cuda/std/version>
// It has taken cuemu's headers for a toolkit, and would go on to use the driver API.
#undef _CCCL_HAS_CTK
#define _CCCL_HAS_CTK() 0
#include <nv/target>
#ifdef __CUEMU_THRUST__
#include "thrust/system.h"
#endif
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDACC__")

#endif
