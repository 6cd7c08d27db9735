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

// This one does see them, so that NV_IF_TARGET picks the device's branch in the device's pass. To
// that pass CCCL's own functions are the host's, and only the user's keep both bodies.
#include <nv/target>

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
#include "number_limits.h"
#include <cuda/std/limits>
template <> class cuda::std::numeric_limits<__half> : public cuemu::Limits<__half> {};
template <> class cuda::std::numeric_limits<__nv_bfloat16> : public cuemu::Limits<__nv_bfloat16> {};
#ifdef __CUEMU_THRUST__
#include "thrust/system.h"
#endif
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDACC__")

#endif
