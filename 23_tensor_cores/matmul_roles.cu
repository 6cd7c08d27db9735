// Tensor cores on Hopper, steps 7 to 9: one warp only fetches, and eight only multiply. The same
// kernel runs with a block for each tile, with one for each SM, and in pairs that share their B.
// Build: nvcc -gencode=arch=compute_90a,code=sm_90a 23_tensor_cores/matmul_roles.cu -o matmul_roles
#include "results.h"

// The host reference: one element of C = A x B^T in double precision, and how far off it may be.
static Expected dotOnHost(const bf16 *rowOfA, const bf16 *rowOfB, size_t k) {
    Expected sum = {0, 0};
    for (size_t i = 0; i < k; i++) {
        double term = (double)__bfloat162float(rowOfA[i]) * __bfloat162float(rowOfB[i]);
        sum.value += term;
        sum.slack += sumError(k) * fabs(term);
    }
    return sum;
}

enum {
    STAGES = 4,
    THREADS = MULTIPLYING + 128, // The producer has a warpgroup of its own.
    PAIR = COLS / BOX_ROWS,      // Each block of a cluster fetches one box of B for all of them.
};

typedef struct {
    Stage stages[STAGES];
    Outbox outboxes[MULTIPLYING / 32];
    uint64_t full[STAGES], empty[STAGES]; // mbarriers
} Shared;

#if BUILT_FOR_HOPPER
// A cluster's tiles lie one above another, and each cluster takes every so-manyth such stack.
typedef struct {
    unsigned blocks, rank; // in the cluster
    unsigned first, stride, stacks;
} Share;

__device__ __forceinline__ Corner ownCorner(Matmul p, Share share, unsigned stack) {
    Corner at = cornerOf(p, stack, share.blocks * ROWS);
    at.top += share.rank * ROWS;
    return at;
}

// Both sides count their turns across tiles. Turn t uses stage t % STAGES, in phase t / STAGES.
__device__ __forceinline__ void produce(Shared *shared, Matmul p, const Maps *maps, Share share) {
    unsigned turn = 0;
    for (unsigned stack = share.first; stack < share.stacks; stack += share.stride) {
        Corner at = ownCorner(p, share, stack);
        for (int start = 0; start < p.k; start += DEPTH, turn++) {
            Stage *stage = &shared->stages[turn % STAGES];
            Mbarrier *full = &shared->full[turn % STAGES];
            if (turn >= STAGES)
                waitForPhase(&shared->empty[turn % STAGES], turn / STAGES - 1);
            arriveExpecting(full, sizeof(Stage));
            loadBox(stage->a, &maps->a, at.top, start, full);
            for (unsigned box = share.rank; box < PAIR; box += share.blocks) {
                bf16 *to = stage->b + box * BOX_ROWS * DEPTH;
                if (share.blocks == 1)
                    loadBox(to, &maps->b, at.left + box * BOX_ROWS, start, full);
                else
                    multicastBox(to, &maps->b, at.left + box * BOX_ROWS, start, full, share.blocks);
            }
        }
    }
}

// Every producer that writes to the stage must hear that this warp is done with it.
__device__ __forceinline__ void release(Shared *shared, Share share, unsigned turn) {
    if (threadIdx.x % 32 < share.blocks)
        arriveIn(&shared->empty[turn % STAGES], threadIdx.x % 32);
}

__device__ __forceinline__ void consume(Shared *shared, Matmul p, const Maps *maps, Share share) {
    unsigned turn = 0;
    Outbox &outbox = shared->outboxes[threadIdx.x / 32];
    Results results = {{}, {}, BOXES};
    for (unsigned stack = share.first; stack < share.stacks; stack += share.stride) {
        Sums sums = {};
        for (int start = 0; start < p.k; start += DEPTH, turn++) {
            waitForPhase(&shared->full[turn % STAGES], turn / STAGES);
            startMultiplying(sums, &shared->stages[turn % STAGES]);
            waitForOlderBatches(); // The tensor cores always have the next batch in hand.
            if (start > 0)
                release(shared, share, turn - 1);
            if (results.stored < BOXES && start / DEPTH % 2 == 1) // TMA gets two turns for each.
                storeNextBox(&results, outbox, &maps->c);
        }
        waitForSums(sums);
        release(shared, share, turn - 1);
        while (results.stored < BOXES) // only if k is very short
            storeNextBox(&results, outbox, &maps->c);
        keepResults(&results, sums, ownCorner(p, share, stack));
    }
    while (results.stored < BOXES)
        storeNextBox(&results, outbox, &maps->c);
    waitForStores<0>();
}
#endif

__global__ void __launch_bounds__(THREADS, 1)
    matmulProducer(Matmul p, const __grid_constant__ Maps maps, unsigned stacks) {
#if BUILT_FOR_HOPPER
    extern __shared__ __align__(1024) Shared shared[];
    unsigned blocks = __clusterSizeInBlocks();
    Share share = {blocks, __clusterRelativeBlockRank(), blockIdx.x / blocks, gridDim.x / blocks,
                   stacks};
    if (threadIdx.x == 0) {
        startMbarriers(shared->full, STAGES, 1);                          // this block's producer
        startMbarriers(shared->empty, STAGES, blocks * MULTIPLYING / 32); // every consuming warp
    }
    syncCluster();
    // The shuffle shows the compiler that whole warps branch. In doubt, it waits after each wgmma.
    if (__shfl_sync(0xffffffff, threadIdx.x, 0) < MULTIPLYING) {
        asm volatile("setmaxnreg.inc.sync.aligned.u32 232;"); // All began with 168 registers,
        consume(shared, p, &maps, share);
    } else {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 40;"); // and these give up the difference.
        if (threadIdx.x == MULTIPLYING)
            produce(shared, p, &maps, share);
    }
    syncCluster(); // No block leaves while another may still arrive at its mbarriers.
#endif
}

enum { PRODUCER, PERSISTENT, MULTICAST, STEPS };
static const char *const stepNames[STEPS] = {"a producer warp", "persistent", "multicast"};

typedef struct {
    unsigned clusters, blocks, stacks; // A cluster has `blocks` blocks.
} Plan;

// As in chapter 12, the result points to `attribute`, which must last until the launch.
static cudaLaunchConfig_t configure(Plan plan, cudaLaunchAttribute *attribute) {
    attribute->id = cudaLaunchAttributeClusterDimension;
    attribute->val.clusterDim = {plan.blocks, 1, 1};
    cudaLaunchConfig_t config = {
        plan.clusters * plan.blocks, THREADS, sizeof(Shared), 0, attribute, 1};
    return config;
}

static Plan planLaunch(int step, Matmul p) {
    CHECK(cudaFuncSetAttribute(matmulProducer, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               sizeof(Shared)));
    unsigned blocks = step == MULTICAST ? PAIR : 1, stacks = countTiles(p, blocks * ROWS);
    Plan plan = {stacks, blocks, stacks};
    cudaLaunchAttribute attribute;
    cudaLaunchConfig_t config = configure(plan, &attribute);
    int atOnce = 0;
    CHECK(cudaOccupancyMaxActiveClusters(&atOnce, matmulProducer, &config));
    if (step != PRODUCER && atOnce > 0) { // The fewest that finish as soon: more only draw power.
        unsigned rounds = (stacks - 1) / atOnce + 1;
        plan.clusters = (stacks - 1) / rounds + 1;
    }
    return plan;
}

static void launchProducer(Plan plan, Matmul p, const Maps *maps) {
    cudaLaunchAttribute attribute;
    cudaLaunchConfig_t config = configure(plan, &attribute);
    CHECK(cudaLaunchKernelEx(&config, matmulProducer, p, *maps, plan.stacks));
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Multiplies matrices of bfloat16 with a producer warp.",
                               "--m 4096 --n 4096 --k 4096 --seed 1 --repeat 11 --json");
    size_t m = opt.m, n = opt.n, k = opt.k;
    requireWholeChunks(m, n, k);
    useDevice(opt.device);
    requireHopper();
    size_t bytesIn = (m + n) * k * sizeof(bf16), bytesC = m * n * sizeof(bf16);
    requireMemory(bytesIn + bytesC + m * n * sizeof(Expected), bytesIn + bytesC);

    bf16 *h_in = (bf16 *)hostMalloc(bytesIn), *h_c = (bf16 *)hostMalloc(bytesC), *d_in, *d_c;
    Expected *expected = fillFactors(h_in, h_in + m * k, m, n, k, opt.seed, dotOnHost);
    CHECK(cudaMalloc(&d_in, bytesIn)); // A, and then B
    CHECK(cudaMalloc(&d_c, bytesC));
    CHECK(cudaMemcpy(d_in, h_in, bytesIn, cudaMemcpyHostToDevice));
    Matmul p = {d_in, d_in + m * k, d_c, (int)m, (int)n, (int)k};
    Maps maps = mapMatrices(p);

    double worst = 0;
    for (int step = 0; step < STEPS; step++) {
        Plan plan = planLaunch(step, p);
        poisonDevice(d_c, bytesC);
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchProducer(plan, p, &maps);
        CHECK(cudaMemcpy(h_c, d_c, bytesC, cudaMemcpyDeviceToHost));
        worst = fmax(worst, checkExpected(stepNames[step], expected, BF16, h_c, m * n));
        printFlops(stepNames[step], &timer, productFlops(m, n, k));
    }
    printToleranceUsed(worst);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_c));
    free(h_in);
    free(h_c);
    free(expected);
    return reportVerified();
}
