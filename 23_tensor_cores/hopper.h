// Hopper's instructions, a small function each: mbarriers, the copy engine TMA, and wgmma.
// They exist only in code built for sm_90a, which runs only on compute capability 9.0.
#pragma once

#include <cuda.h>

#include "stage.h"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define BUILT_FOR_HOPPER 1
#else
#define BUILT_FOR_HOPPER 0
#endif

static __device__ int builtForHopper = BUILT_FOR_HOPPER;

static inline bool onHopper(void) {
    return deviceAttribute(cudaDevAttrComputeCapabilityMajor) == 9;
}

static inline void requireHopper(void) {
    if (!onHopper())
        exitWith(PRIMER_SKIPPED, "this needs a Hopper GPU, such as an H100: no other has wgmma.");
    int built = 0;
    CHECK(cudaMemcpyFromSymbol(&built, builtForHopper, sizeof built));
    if (!built)
        exitWith(PRIMER_SKIPPED,
                 "this GPU has wgmma, but the program was not built for it. Rebuild "
                 "it with -gencode=arch=compute_90a,code=sm_90a.");
}

// A tensor map tells TMA a matrix's shape, and that of the box which one instruction copies: here
// `boxRows` x DEPTH, with chunkOf's swizzle. Beyond the edges it reads zeros and writes nothing.
static inline CUtensorMap mapMatrix(const bf16 *matrix, int rows, int cols, int boxRows) {
    // The function is the driver's. Asking the runtime for it spares us linking with -lcuda.
    void *found = NULL;
#if CUDART_VERSION >= 12050
    CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000,
                                           cudaEnableDefault));
#else
    CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &found, cudaEnableDefault));
#endif
    if (!found)
        exitWith(PRIMER_FAILED, "this driver has no cuTensorMapEncodeTiled. Update it.");
    CUtensorMap map;
    cuuint64_t size[2] = {(cuuint64_t)cols, (cuuint64_t)rows}, rowBytes = cols * sizeof(bf16);
    cuuint32_t box[2] = {DEPTH, (cuuint32_t)boxRows}, steps[2] = {1, 1};
    CUresult result = ((decltype(&cuTensorMapEncodeTiled))found)(
        &map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, (void *)matrix, size, &rowBytes, box, steps,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (result != CUDA_SUCCESS)
        exitWith(PRIMER_FAILED, "cuTensorMapEncodeTiled refused a %d x %d matrix, with error %d.",
                 rows, cols, (int)result);
    return map;
}

enum { BOX_ROWS = 128, WARP_ROWS = 16 }; // of a copy from A or B, and of a warp's sums

typedef struct {
    CUtensorMap a, b, c;
} Maps;

static inline Maps mapMatrices(Matmul p) {
    Maps maps = {mapMatrix(p.a, p.m, p.k, BOX_ROWS), mapMatrix(p.b, p.n, p.k, BOX_ROWS),
                 mapMatrix(p.c, p.m, p.n, WARP_ROWS)};
    return maps;
}

#if BUILT_FOR_HOPPER
#include "mbarrier.h"
#include "tma.h"
#include "wgmma.h"
#endif
