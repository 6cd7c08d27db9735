// Attention, step 3: the tiled step with both its products on tensor cores. The scores go from one
// product to the other without leaving their registers. This is the method of FlashAttention-2.
// Build: nvcc -arch=sm_80 24_attention/attention_flash.cu -o attention_flash
#include "../23_tensor_cores/warp_mma.h"
#include "attention_reference.h"

enum {
    THREADS = 128,
    SLABS = 2, // A warp has this many slabs of 16 queries,
    QUERIES = THREADS / 32 * SLABS * 16,
    IN_TILE = 8192, // and takes keys with this many numbers at a time: 64 of 128, or 128 of 64.
    MOST_KEYS = IN_TILE / 64,
    HEADROOM = 8, // A weight may reach 2 to this power before the maximum is brought up to date.
};

// A lane has a part of two rows in each slab, and four neighbouring lanes share those rows. Of the
// four sums that one mma leaves in a lane, sum e is in the lane's row e / 2.
typedef float Scores[SLABS][MOST_KEYS / 8][4];

typedef struct {
    float top[SLABS][2], total[SLABS][2]; // A total covers only this lane's keys, until the end.
    float out[SLABS][LARGEST_HEAD / 8][4];
} Running;

__device__ __forceinline__ void scoreKeys(Scores scores, Tile queries, Tile keys) {
#pragma unroll
    for (int col = 0; col < keys.width; col += 16) {
        unsigned left[SLABS][4], right[4];
#pragma unroll
        for (int slab = 0; slab < SLABS; slab++)
            loadLeft(left[slab], queries, 16 * slab, col);
#pragma unroll
        for (int key = 0; key < keys.rows; key += 16) {
            loadRight(right, keys, key, col);
#pragma unroll
            for (int slab = 0; slab < SLABS; slab++) {
                mma(scores[slab][key / 8], left[slab], &right[0]);
                mma(scores[slab][key / 8 + 1], left[slab], &right[2]);
            }
        }
    }
}

// The warp's queries begin at `first`, and the tile's keys at `start`.
__device__ __forceinline__ void maskUnseen(Scores scores, Attention p, int first, int start,
                                           int keys) {
    int lane = threadIdx.x % 32;
    p.n -= start; // Keys are now counted from the tile's first.
#pragma unroll
    for (int row = 0; row < 2 * SLABS; row++) {
        int seen = keysSeenBy(p, first + 8 * row + lane / 4) - lane % 4 * 2;
#pragma unroll
        for (int j = 0; j < keys / 4; j++) {
            float *score = &scores[row / 2][j / 2][row % 2 * 2 + j % 2];
            *score = j / 2 * 8 + j % 2 < seen ? *score : -INFINITY;
        }
    }
}

__device__ __forceinline__ float powerOf2(float x) { // One instruction, where exp2f takes four.
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
    return power;
}

// The online softmax. What is subtracted need not be the maximum, only near enough to it that no
// weight overflows. So most tiles change nothing here, and skip the shuffles and the shrinking.
__device__ __forceinline__ void raiseTops(Running *run, Scores scores, float scale, Tile keys) {
    float best[SLABS][2];
    bool outgrown = false;
#pragma unroll
    for (int row = 0; row < 2 * SLABS; row++) {
        int slab = row / 2, r = row % 2;
        best[slab][r] = run->top[slab][r];
#pragma unroll
        for (int j = 0; j < keys.rows / 4; j++)
            best[slab][r] = fmaxf(best[slab][r], scores[slab][j / 2][2 * r + j % 2]);
        outgrown |= (best[slab][r] - run->top[slab][r]) * scale > HEADROOM;
    }
    if (!__any_sync(0xffffffff, outgrown))
        return;
#pragma unroll
    for (int row = 0; row < 2 * SLABS; row++) {
        int slab = row / 2, r = row % 2;
        float top = fmaxf(best[slab][r], __shfl_xor_sync(0xffffffff, best[slab][r], 1));
        top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, 2));
        float shrink = powerOf2((run->top[slab][r] - top) * scale);
        run->top[slab][r] = top;
        run->total[slab][r] *= shrink;
#pragma unroll
        for (int j = 0; j < keys.width / 4; j++)
            run->out[slab][j / 2][2 * r + j % 2] *= shrink;
    }
}

// Two neighbouring results of mma, rounded and packed, are laid out just as its left factor is.
__device__ __forceinline__ void addValues(Running *run, Scores scores, float scale, Tile values) {
#pragma unroll
    for (int key = 0; key < values.rows; key += 16) {
        unsigned weights[SLABS][4], right[4];
#pragma unroll
        for (int slab = 0; slab < SLABS; slab++)
#pragma unroll
            for (int w = 0; w < 4; w++) {
                const float *pair = &scores[slab][key / 8 + w / 2][w % 2 * 2];
                float first = powerOf2((pair[0] - run->top[slab][w % 2]) * scale);
                float second = powerOf2((pair[1] - run->top[slab][w % 2]) * scale);
                run->total[slab][w % 2] += first + second;
                weights[slab][w] = packPair(first, second);
            }
#pragma unroll
        for (int col = 0; col < values.width; col += 16) {
            loadRightByRows(right, values, key, col);
#pragma unroll
            for (int slab = 0; slab < SLABS; slab++) {
                mma(run->out[slab][col / 8], weights[slab], &right[0]);
                mma(run->out[slab][col / 8 + 1], weights[slab], &right[2]);
            }
        }
    }
}

__device__ __forceinline__ void putOutput(Tile tile, Running *run) {
#pragma unroll
    for (int slab = 0; slab < SLABS; slab++) {
        float scale[2];
#pragma unroll
        for (int r = 0; r < 2; r++) {
            float total = run->total[slab][r] + __shfl_xor_sync(0xffffffff, run->total[slab][r], 1);
            total += __shfl_xor_sync(0xffffffff, total, 2);
            scale[r] = total == 0 ? 0 : __fdividef(1, total);
        }
#pragma unroll
        for (int chunk = 0; chunk < tile.width / CHUNK; chunk++) {
            const float *sums = run->out[slab][chunk];
            float out[4] = {sums[0] * scale[0], sums[1] * scale[0], sums[2] * scale[1],
                            sums[3] * scale[1]};
            putSums(tile, 16 * slab, chunk, out);
        }
    }
}

// Starts to copy a head's rows from `first` on, as one batch.
__device__ __forceinline__ void fetch(Tile tile, const bf16 *head, int first, int length) {
    startCopy(tile, head + (size_t)first * tile.width, tile.width, length - first, tile.width,
              THREADS);
    __pipeline_commit();
}

__device__ __forceinline__ void waitForTile(void) {
    __pipeline_wait_prior(0);
    __syncthreads(); // It is complete, and nobody still reads the one before.
}

typedef struct {
    Tile queries, keys, values; // The queries are this warp's own.
    const bf16 *k, *v;          // of this head
    int first, end;             // the warp's first query, and the keys that the block sees
} Work;

__device__ __forceinline__ void attendToTile(Running *run, Attention p, Work work, int start,
                                             bool masked) {
    float scale = 1.44269504f / sqrtf((float)work.keys.width); // e^x is 2^(1.44... x)
    Scores scores = {};
    fetch(work.values, work.v, start, p.n); // They arrive while the keys are used,
    scoreKeys(scores, work.queries, work.keys);
    waitForTile();
    if (start + work.keys.rows < work.end) // and the next keys while the values are.
        fetch(work.keys, work.k, start + work.keys.rows, p.n);
    if (masked)
        maskUnseen(scores, p, work.first, start, work.keys.rows);
    raiseTops(run, scores, scale, work.keys);
    addValues(run, scores, scale, work.values);
    waitForTile();
}

__device__ __forceinline__ void attend(Attention p, int d) {
    extern __shared__ __align__(128) bf16 tiles[];
    Tile queries = {tiles, QUERIES, d, true}, keys = {tiles + QUERIES * d, IN_TILE / d, d, true};
    Tile values = {keys.values + IN_TILE, keys.rows, d, true};
    // The last queries come first: if causal they take longest, and short blocks fill the gaps.
    unsigned blocksInHead = (p.m + QUERIES - 1) / QUERIES;
    size_t head = blockIdx.x / blocksInHead;
    int first = (blocksInHead - 1 - blockIdx.x % blocksInHead) * QUERIES;
    int own = threadIdx.x / 32 * SLABS * 16;
    Work work = {rowsOf(queries, own, SLABS * 16),
                 keys,
                 values,
                 p.k + head * p.n * d,
                 p.v + head * p.n * d,
                 first + own,
                 keysSeenBy(p, first + QUERIES - 1)};

    Running run = {};
#pragma unroll
    for (int slab = 0; slab < SLABS; slab++)
        run.top[slab][0] = run.top[slab][1] = -FLT_MAX;
    fetch(queries, p.q + head * p.m * d, first, p.m);
    fetch(keys, work.k, 0, p.n);
    waitForTile();
    int start = 0;
    for (; start + keys.rows <= keysSeenBy(p, first); start += keys.rows) // All queries see these.
        attendToTile(&run, p, work, start, false);
    for (; start < work.end; start += keys.rows)
        attendToTile(&run, p, work, start, true);
    putOutput(work.queries, &run);
    storeTile(work.queries, p.out + (head * p.m + work.first) * d, d, p.m - work.first, d);
}

// The size of a head decides how many registers the output takes, so it must be a constant.
__global__ void __launch_bounds__(THREADS, 2) attentionFlash64(Attention p) {
#if __CUDA_ARCH__ >= 800
    attend(p, 64);
#endif
}

__global__ void __launch_bounds__(THREADS, 2) attentionFlash128(Attention p) {
#if __CUDA_ARCH__ >= 800
    attend(p, 128);
#endif
}

static void launchFlash(Attention p) {
    void (*kernel)(Attention) = p.d == 64 ? attentionFlash64 : attentionFlash128;
    size_t bytes = (QUERIES * p.d + 2 * IN_TILE) * sizeof(bf16);
    CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    kernel<<<requireGrid((size_t)p.heads * ((p.m + QUERIES - 1) / QUERIES)), THREADS, bytes>>>(p);
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Attention of --m queries to --n keys of --k numbers.",
                     "--heads 32|1 --m 1024|256 --n 1024|256 --k 64 --seed 1 --repeat 11 --json");
    Attention shape = shapeFrom(opt);
    if (shape.d != 64 && shape.d != 128)
        exitWith(PRIMER_BAD_USAGE, "--k, the size of a head, must be 64 or 128. The program "
                                   "attention takes the other sizes.");
    useDevice(opt.device);
    requireKernelFor((const void *)attentionFlash64, 8, 0, "bfloat16 tensor cores and cp.async");
    size_t count = countOutputs(shape), bytesOut = count * sizeof(bf16);
    size_t bytesIn = countInputs(shape) * sizeof(bf16);
    requireMemory(bytesIn + bytesOut + count * sizeof(Expected), bytesIn + bytesOut);

    bf16 *h_in = (bf16 *)hostMalloc(bytesIn), *h_out = (bf16 *)hostMalloc(bytesOut), *d_in, *d_out;
    Expected *expected = (Expected *)hostMalloc(count * sizeof(Expected));
    fillInputs(shape, h_in, opt.seed);
    addExtremeScores(shape, h_in);
    CHECK(cudaMalloc(&d_in, bytesIn));
    CHECK(cudaMalloc(&d_out, bytesOut));
    CHECK(cudaMemcpy(d_in, h_in, bytesIn, cudaMemcpyHostToDevice));

    double worst = 0;
    for (int causal = 0; causal < 2; causal++) {
        const char *name = causal ? "flash, causal" : "flash";
        shape.causal = causal;
        attentionOnHost(placedAt(shape, h_in, NULL), BF16, expected);
        poisonDevice(d_out, bytesOut);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchFlash(placedAt(shape, d_in, d_out));
        CHECK(cudaMemcpy(h_out, d_out, bytesOut, cudaMemcpyDeviceToHost));
        worst = fmax(worst, checkExpected(name, expected, BF16, h_out, count));
        printFlops(name, &timer, attentionFlops(shape));
    }
    printToleranceUsed(worst);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    free(h_in);
    free(h_out);
    free(expected);
    return reportVerified();
}
