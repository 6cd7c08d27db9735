// Attention, steps 1 and 2: first with a matrix of all the scores in global memory, and then a tile
// of keys at a time, so that the matrix never exists.
// Build: nvcc 24_attention/attention.cu -o attention
#include "attention_reference.h"
#include "block_reduce.h"

#define LOWEST (-FLT_MAX) // as in softmax.cu

enum { THREADS = 256, WARPS = THREADS / 32 };

// Step 1 is three kernels. A `row` counts the queries of all heads together.
__global__ void allScores(Attention p, float *scores) {
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x, row = i / p.n;
    if (row >= (size_t)p.heads * p.m)
        return;
    const bf16 *query = p.q + row * p.d, *key = p.k + (row / p.m * p.n + i % p.n) * p.d;
    float sum = 0;
    for (int c = 0; c < p.d; c++)
        sum += __bfloat162float(query[c]) * __bfloat162float(key[c]);
    bool seen = (int)(i % p.n) < keysSeenBy(p, (int)(row % p.m));
    scores[i] = seen ? sum * rsqrtf((float)p.d) : -INFINITY;
}

__global__ void scoresToWeights(float *scores, int n) { // One warp takes a row.
    float *row = scores + (size_t)blockIdx.x * n, top = LOWEST, sum = 0;
    for (int j = threadIdx.x; j < n; j += 32)
        top = fmaxf(top, row[j]);
    top = warpMax(top);
    for (int j = threadIdx.x; j < n; j += 32)
        sum += __expf(row[j] - top);
    sum = warpSum(sum);
    for (int j = threadIdx.x; j < n; j += 32)
        row[j] = sum == 0 ? 0 : __expf(row[j] - top) / sum;
}

__global__ void weighValues(Attention p, const float *weights) {
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x, row = i / p.d;
    if (row >= (size_t)p.heads * p.m)
        return;
    const bf16 *column = p.v + row / p.m * p.n * p.d + i % p.d;
    float sum = 0;
    for (size_t j = 0; j < (size_t)p.n; j++)
        sum += weights[row * p.n + j] * __bfloat162float(column[j * p.d]);
    p.out[i] = __float2bfloat16(sum);
}

static void launchNaive(Attention p, float *scores) {
    size_t rows = (size_t)p.heads * p.m;
    allScores<<<requireGrid((rows * p.n + THREADS - 1) / THREADS), THREADS>>>(p, scores);
    scoresToWeights<<<requireGrid(rows), 32>>>(scores, p.n);
    weighValues<<<requireGrid((rows * p.d + THREADS - 1) / THREADS), THREADS>>>(p, scores);
}

// The spare float puts each row's start in another bank.
typedef float Rows[][LARGEST_HEAD + 1];

// Copies `count` rows from row `first` of a head's `length` on. Past its end come zeros.
__device__ void fetchRows(Rows to, int count, const bf16 *head, int first, int length, int d) {
    for (int r = threadIdx.x / 32; r < count; r += WARPS)
        for (int c = threadIdx.x % 32; c < d; c += 32)
            to[r][c] = first + r < length ? __bfloat162float(head[(size_t)(first + r) * d + c]) : 0;
}

// Step 2. Each warp has a query, and the block shares tiles of 32 keys and values. A lane scores
// one key of the tile, and keeps every 32nd column of the output.
__global__ void attentionTiled(Attention p) {
    __shared__ float queries[WARPS][LARGEST_HEAD + 1], weights[WARPS][32];
    __shared__ float keys[32][LARGEST_HEAD + 1], values[32][LARGEST_HEAD + 1];
    unsigned blocksInHead = (p.m + WARPS - 1) / WARPS;
    size_t head = blockIdx.x / blocksInHead;
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32, first = blockIdx.x % blocksInHead * WARPS;
    fetchRows(queries, WARPS, p.q + head * p.m * p.d, first, p.m, p.d);

    float top = LOWEST, total = 0, out[LARGEST_HEAD / 32] = {};
    for (int start = 0; start < keysSeenBy(p, first + WARPS - 1); start += 32) {
        fetchRows(keys, 32, p.k + head * p.n * p.d, start, p.n, p.d);
        fetchRows(values, 32, p.v + head * p.n * p.d, start, p.n, p.d);
        __syncthreads();
        float sum = 0;
        for (int c = 0; c < p.d; c++)
            sum += queries[warp][c] * keys[lane][c];
        bool seen = start + lane < keysSeenBy(p, first + warp);
        float score = seen ? sum * rsqrtf((float)p.d) : -INFINITY;

        // The online softmax. The output so far shrinks along with the total.
        float newTop = fmaxf(top, warpMax(score)), shrink = __expf(top - newTop);
        top = newTop;
        weights[warp][lane] = __expf(score - top);
        total = total * shrink + warpSum(weights[warp][lane]);
        __syncwarp();
#pragma unroll
        for (int o = 0; o < LARGEST_HEAD / 32; o++) {
            out[o] *= shrink;
            for (int j = 0; j < 32 && 32 * o + lane < p.d; j++)
                out[o] += weights[warp][j] * values[j][32 * o + lane];
        }
        __syncthreads();
    }
#pragma unroll
    for (int o = 0; o < LARGEST_HEAD / 32; o++)
        if (first + warp < p.m && 32 * o + lane < p.d)
            p.out[(head * p.m + first + warp) * p.d + 32 * o + lane] =
                __float2bfloat16(total == 0 ? 0 : out[o] / total);
}

static void launchTiled(Attention p) {
    attentionTiled<<<requireGrid((size_t)p.heads * ((p.m + WARPS - 1) / WARPS)), THREADS>>>(p);
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Attention of --m queries to --n keys of --k numbers.",
                     "--heads 8|1 --m 1024|64 --n 1024|64 --k 64 --seed 1 --repeat 11 --json");
    Attention shape = shapeFrom(opt);
    useDevice(opt.device);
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

    size_t bytesScores = cappedProduct(opt.heads * opt.m, opt.n) * sizeof(float);
    float *d_scores = NULL;
    if (bytesScores <= deviceBytesFree() / 2)
        CHECK(cudaMalloc(&d_scores, bytesScores));
    printf("Inputs and output: %zu bytes. The naive step's scores: %zu bytes%s.\n",
           bytesIn + bytesOut, bytesScores, d_scores ? "" : ", so it is left out");

    double worst = 0;
    for (int causal = 0; causal < 2; causal++) {
        shape.causal = causal;
        attentionOnHost(placedAt(shape, h_in, NULL), FP32, expected);
        for (int tiled = d_scores ? 0 : 1; tiled < 2; tiled++) {
            const char *names[2][2] = {{"naive", "tiled"}, {"naive, causal", "tiled, causal"}};
            poisonDevice(d_out, bytesOut);
            Timer timer = startTimer(opt.repeat);
            while (timerRunning(&timer))
                if (tiled)
                    launchTiled(placedAt(shape, d_in, d_out));
                else
                    launchNaive(placedAt(shape, d_in, d_out), d_scores);
            CHECK(cudaMemcpy(h_out, d_out, bytesOut, cudaMemcpyDeviceToHost));
            worst = fmax(worst, checkExpected(names[causal][tiled], expected, BF16, h_out, count));
            printFlops(names[causal][tiled], &timer, attentionFlops(shape));
        }
    }
    printToleranceUsed(worst);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_scores));
    free(h_in);
    free(h_out);
    free(expected);
    return reportVerified();
}
