// wgmma: a warpgroup, which is four neighbouring warps, multiplies factors that stay in shared
// memory. One instruction adds 64 x 16 times 16 x 256 to sums in the warps' registers.
#pragma once

#include "stage.h"

// A warp has 16 rows of the sums, and each chunk of them is laid out as for mma.sync.
typedef float Sums[COLS / CHUNK][4];

// A descriptor packs the place and layout of a factor into 64 bits, with bytes counted in sixteens.
__device__ __forceinline__ uint64_t describe(const bf16 *corner) {
    uint64_t address = sharedAddress(corner) % (1 << 18) / 16;
    uint64_t unusedStride = 1, eightRows = 8 * DEPTH * sizeof(bf16) / 16, swizzleOf128Bytes = 1;
    return address | unusedStride << 16 | eightRows << 32 | swizzleOf128Bytes << 62;
}

// PTX has no arrays of registers, so the instruction must name all 128.
#define SUMS_4(s) "+f"(sums[s][0]), "+f"(sums[s][1]), "+f"(sums[s][2]), "+f"(sums[s][3])
#define SUMS_16(s) SUMS_4(s), SUMS_4((s) + 1), SUMS_4((s) + 2), SUMS_4((s) + 3)
#define SUMS_64(s) SUMS_16(s), SUMS_16((s) + 4), SUMS_16((s) + 8), SUMS_16((s) + 12)

// The last five operands say: add to the sums, negate neither factor, and transpose neither.
__device__ __forceinline__ void wgmma(Sums sums, uint64_t a, uint64_t b) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 "
                 "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, "
                 "%13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, "
                 "%26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, "
                 "%39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, "
                 "%52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, "
                 "%65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, "
                 "%78, %79, %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, "
                 "%91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, %103, "
                 "%104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, "
                 "%117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127}, "
                 "%128, %129, 1, 1, 1, 0, 0;"
                 : SUMS_64(0), SUMS_64(16)
                 : "l"(a), "l"(b)
                 : "memory");
}

// Each of the block's first two warpgroups starts to multiply its 64 rows of a stage, as one batch.
__device__ __forceinline__ void startMultiplying(Sums sums, const Stage *stage) {
    uint64_t a = describe(stage->a + threadIdx.x / 128 * 64 * DEPTH), b = describe(stage->b);
    __syncwarp(); // The lanes may have parted in a wait, and must issue these together.
    asm volatile("wgmma.fence.sync.aligned;" : SUMS_64(0), SUMS_64(16) : : "memory");
#pragma unroll
    for (int col = 0; col < DEPTH; col += 16)
        wgmma(sums, a + col / CHUNK, b + col / CHUNK); // The hardware applies the swizzle.
    asm volatile("wgmma.commit_group.sync.aligned;" : : : "memory");
}

// Waits for all batches but the newest. Their stages may then be filled again.
__device__ __forceinline__ void waitForOlderBatches(void) {
    asm volatile("wgmma.wait_group.sync.aligned 1;" : : : "memory");
}

// Waits for them all. Naming the sums keeps the compiler from reading them any sooner.
__device__ __forceinline__ void waitForSums(Sums sums) {
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(16) : : "memory");
}
