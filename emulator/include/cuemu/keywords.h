// CUDA's keywords.
#ifndef CUEMU_KEYWORDS_H
#define CUEMU_KEYWORDS_H

#ifdef __CUDACC__
// Each expands to itself: #ifdef sees a macro, and the rewriter still sees the keyword.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#else
// A .c or .cpp file may include a header that declares kernels.
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ inline
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// For cuemu's own wrappers. Once inlined, what they do is reported at their caller's line.
#define CUEMU_INLINE inline __attribute__((always_inline))

// For what the runtime keeps for each of its threads.
#define CUEMU_THREAD_LOCAL __thread __attribute__((tls_model("local-exec")))

// A template loses to a plain function of the same name, so a program that brings its own
// atomicAdd(double *) or rsqrtf, as older ones do, still compiles. So does a newer C library.
#define CUEMU_BUILT_IN template <int = 0> CUEMU_INLINE

#endif
