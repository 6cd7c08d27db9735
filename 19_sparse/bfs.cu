// Breadth-first search: how many edges lie between one vertex and each of the others? A graph is a
// sparse matrix whose row v lists where v's edges lead. Each launch goes one level further.
// Build: nvcc 19_sparse/bfs.cu -o bfs
#include "../common/common.h"
#include "test_matrices.h"

enum { WARP = 32, BLOCK = 256, UNSEEN = -1 };

// The host reference. Returns how many vertices it reached.
static int searchOnHost(Csr graph, int source, int *level) {
    int *queue = (int *)hostMalloc(graph.rows * sizeof(int)), count = 1;
    for (int v = 0; v < graph.rows; v++)
        level[v] = v == source ? 0 : UNSEEN;
    queue[0] = source;
    for (int i = 0; i < count; i++)
        for (int e = graph.rowStart[queue[i]]; e < graph.rowStart[queue[i] + 1]; e++)
            if (level[graph.column[e]] == UNSEEN) {
                level[graph.column[e]] = level[queue[i]] + 1;
                queue[count++] = graph.column[e];
            }
    free(queue);
    return count;
}

// The frontier is the vertices that the last launch found. This one finds those at `depth`.
typedef struct {
    int *level;
    int *frontier, *next; // In step 1, a flag for each vertex. Later, lists of vertices.
    int *found;           // how many are in `next`
    int size, depth;      // `size` is how many are in `frontier`
} Search;

// Many threads may reach v at once. The test and the store are one step, so exactly one succeeds.
__device__ bool claim(Search s, int v) {
    return atomicCAS(&s.level[v], UNSEEN, s.depth) == UNSEEN;
}

// Step 1: a thread for every vertex, at every level, though few are in the frontier. The flags are
// apart from `level`, because a plain read of that would race with the claims.
__global__ void expandFlags(Csr graph, Search s) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= graph.rows || !s.frontier[v])
        return;
    s.frontier[v] = 0; // This array is the next launch's `next`.
    for (int e = graph.rowStart[v]; e < graph.rowStart[v + 1]; e++)
        if (claim(s, graph.column[e])) {
            s.next[graph.column[e]] = 1;
            atomicAdd(s.found, 1);
        }
}

// Step 2: the frontier is a list, so only its vertices get threads. atomicAdd hands out the places.
__global__ void expandList(Csr graph, Search s) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= s.size)
        return;
    int v = s.frontier[i];
    for (int e = graph.rowStart[v]; e < graph.rowStart[v + 1]; e++)
        if (claim(s, graph.column[e]))
            s.next[atomicAdd(s.found, 1)] = graph.column[e];
}

// Step 3: a warp shares out a vertex's edges, and one atomic reserves places for all its finds.
__global__ void expandWarps(Csr graph, Search s) {
    int i = blockIdx.x * (BLOCK / WARP) + threadIdx.x / WARP, lane = threadIdx.x % WARP;
    if (i >= s.size)
        return;
    int v = s.frontier[i], end = graph.rowStart[v + 1];
    for (int e = graph.rowStart[v] + lane; e - lane < end; e += WARP) {
        bool won = e < end && claim(s, graph.column[e]);
        unsigned winners = __ballot_sync(0xffffffffu, won);
        int place = lane == 0 && winners ? atomicAdd(s.found, __popc(winners)) : 0;
        place = __shfl_sync(0xffffffffu, place, 0) + __popc(winners & ((1u << lane) - 1));
        if (won)
            s.next[place] = graph.column[e];
    }
}

enum { FLAGS, LIST, WARPS, STEPS };
static const char *const stepNames[STEPS] = {
    "a thread for every vertex", "frontier, a thread a vertex", "frontier, a warp a vertex"};

static void search(int step, Csr graph, int source, Search s) {
    const int zero = 0, one = 1;
    size_t bytes = graph.rows * sizeof(int);
    CHECK(cudaMemset(s.level, 0xFF, bytes)); // Four bytes of 0xFF make -1, which is UNSEEN.
    CHECK(cudaMemcpy(&s.level[source], &zero, sizeof(int), cudaMemcpyHostToDevice));
    if (step == FLAGS) {
        CHECK(cudaMemset(s.frontier, 0, bytes));
        CHECK(cudaMemset(s.next, 0, bytes));
        CHECK(cudaMemcpy(&s.frontier[source], &one, sizeof(int), cudaMemcpyHostToDevice));
    } else
        CHECK(cudaMemcpy(s.frontier, &source, sizeof(int), cudaMemcpyHostToDevice));

    // Blocks cannot wait for each other, so the end of a launch is the barrier between levels.
    for (s.size = 1, s.depth = 1; s.size > 0; s.depth++) {
        CHECK(cudaMemset(s.found, 0, sizeof(int)));
        if (step == FLAGS)
            expandFlags<<<(graph.rows - 1) / BLOCK + 1, BLOCK>>>(graph, s);
        else if (step == LIST)
            expandList<<<(s.size - 1) / BLOCK + 1, BLOCK>>>(graph, s);
        else
            expandWarps<<<(s.size - 1) / (BLOCK / WARP) + 1, BLOCK>>>(graph, s);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(&s.size, s.found, sizeof(int), cudaMemcpyDeviceToHost));
        int *spent = s.frontier;
        s.frontier = s.next;
        s.next = spent;
    }
}

static void searchEachWay(Csr graph, Options opt) {
    if (graph.rows != graph.columns)
        exitWith(PRIMER_BAD_USAGE, "a graph's matrix must be square, and this is %d x %d.",
                 graph.rows, graph.columns);
    size_t bytes = graph.rows * sizeof(int);
    requireMemory(3 * bytes, bytesOf(graph) + 3 * bytes);
    int *h_expected = (int *)hostMalloc(bytes), *h_level = (int *)hostMalloc(bytes);
    int source = longestRow(graph), reached = searchOnHost(graph, source, h_expected), deepest = 0;
    for (int v = 0; v < graph.rows; v++)
        deepest = h_expected[v] > deepest ? h_expected[v] : deepest;
    printf("  From vertex %d, which has the most edges: %d reached, the furthest at level %d\n",
           source, reached, deepest);

    Csr d_graph = copyCsrToDevice(graph);
    Search s = {};
    CHECK(cudaMalloc(&s.level, bytes));
    CHECK(cudaMalloc(&s.frontier, bytes)); // A vertex is claimed once, so no list overflows.
    CHECK(cudaMalloc(&s.next, bytes));
    CHECK(cudaMalloc(&s.found, sizeof(int)));

    for (int step = 0; step < STEPS; step++) {
        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            search(step, d_graph, source, s);
        CHECK(cudaMemcpy(h_level, s.level, bytes, cudaMemcpyDeviceToHost));
        checkInts(stepNames[step], h_expected, h_level, graph.rows);
        printTiming(stepNames[step], &timer, 0);
    }

    freeDeviceCsr(d_graph);
    CHECK(cudaFree(s.level));
    CHECK(cudaFree(s.frontier));
    CHECK(cudaFree(s.next));
    CHECK(cudaFree(s.found));
    free(h_expected);
    free(h_level);
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv,
                               "Searches a graph, breadth first. --input is a Matrix Market file.",
                               "--n 256K|1000 --input --seed 1 --repeat 3 --json");
    useDevice(opt.device);
    for (int which = 0; which < countMatrices(opt); which++) {
        Csr graph = makeMatrix(opt, which);
        searchEachWay(graph, opt);
        freeCsr(graph);
    }
    return reportVerified();
}
