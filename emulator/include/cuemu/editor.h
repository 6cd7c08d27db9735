// The prelude for clangd, which reads a .cu file as it stands, in clang's CUDA mode. No build uses
// it.
//
// The emulator's headers do not say which of their functions are for the device. So here every
// function may run on both sides, and a call across the two is left for cuemu to find.
#ifndef CUEMU_EDITOR_H
#define CUEMU_EDITOR_H

// new and delete are built in for the host, so the device needs its own. Those that clang would add
// need a toolkit.
#include <new>
#define __CLANG_CUDA_WRAPPERS_NEW
__attribute__((device)) void *operator new(std::size_t),
    *operator new(std::size_t, void *) noexcept;
__attribute__((device)) void *operator new[](std::size_t);
__attribute__((device)) void operator delete(void *) noexcept, operator delete[](void *) noexcept;

#pragma clang force_cuda_host_device begin

#define __CUEMU__ 1
#define __CUDACC__ 1
#define __CUDACC_RDC__ 1
#define __CUDA_ARCH_LIST__ 900
#include "keywords.h"

#undef __global__
#undef __device__
#undef __host__
#undef __shared__
#undef __constant__
#undef __managed__
#define __global__ __attribute__((global))
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)
#define __syncthreads cuemuSyncThreadsInEditor // clang has one built in, for the device alone.
#if __clang_major__ < 15
#define __noinline__
#endif

#include "prelude.h"

// clang turns <<< >>> into a call of one of these.
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                 cudaStream_t stream = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                cudaStream_t stream = nullptr);

#endif
