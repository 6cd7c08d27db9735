// Merges two sorted arrays. A binary search, the co-rank, lets a thread start anywhere.
// Build: nvcc 18_sort/merge.cu -o merge
#include "../common/common.h"

// EACH is odd, so that the lanes of a warp write their results to different banks.
enum { BLOCK = 256, EACH = 7, TILE = BLOCK * EACH };

typedef struct __align__(8) {
    unsigned key, value;
}
Item;

typedef struct {
    const Item *items;
    size_t length;
} List;

// The merge is stable: of two equal keys, the one from `a` goes first.
static void mergeOnHost(List a, List b, Item *out) {
    for (size_t i = 0, j = 0; i + j < a.length + b.length; out++) {
        bool fromA = j == b.length || (i < a.length && a.items[i].key <= b.items[j].key);
        *out = fromA ? a.items[i++] : b.items[j++];
    }
}

// How many of the first k items of the result come from `a`.
__device__ size_t coRank(size_t k, List a, List b) {
    size_t low = k > b.length ? k - b.length : 0, high = k < a.length ? k : a.length;
    while (low < high) {
        // Suppose that i do, and k - i come from `b`. Does a's next belong before b's last?
        size_t i = low + (high - low) / 2;
        if (a.items[i].key <= b.items[k - i - 1].key)
            low = i + 1; // Then i is too few.
        else
            high = i;
    }
    return low;
}

// Puts up to `count` results, from number k on, into `to`: a search, then the host's loop.
__device__ void mergeFrom(size_t k, int count, List a, List b, Item *to) {
    size_t i = coRank(k, a, b), j = k - i;
    for (int done = 0; done < count && i + j < a.length + b.length; done++) {
        bool fromA = j == b.length || (i < a.length && a.items[i].key <= b.items[j].key);
        to[done] = *(fromA ? &a.items[i++] : &b.items[j++]);
    }
}

// A larger `count` means fewer searches, but neighbouring threads then read and write far apart.
__global__ void mergeDirect(List a, List b, Item *out, int count) {
    size_t k = ((size_t)blockIdx.x * BLOCK + threadIdx.x) * count;
    if (k < a.length + b.length)
        mergeFrom(k, count, a, b, out + k);
}

// Where each tile begins in `a`, and where the last one ends. A search is a chain of slow loads.
// Here they all run side by side, and no block stands idle while one of its threads searches.
__global__ void rankTiles(List a, List b, size_t *ranks, size_t tiles) {
    size_t tile = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (tile <= tiles)
        ranks[tile] = coRank(tile < tiles ? tile * TILE : a.length + b.length, a, b);
}

// A block copies in the parts of `a` and `b` that make its tile. The scattered work then happens in
// shared memory.
__global__ void mergeTiles(List a, List b, Item *out, const size_t *ranks) {
    __shared__ Item tile[TILE];
    size_t start = (size_t)blockIdx.x * TILE, left = a.length + b.length - start;
    size_t length = left < TILE ? left : (size_t)TILE;
    size_t startA = ranks[blockIdx.x], startB = start - startA;
    size_t lengthA = ranks[blockIdx.x + 1] - startA;
    Item mine[EACH] = {};
    for (unsigned k = 0, i = threadIdx.x; k < EACH; k++, i += BLOCK) // The loads' waits overlap.
        if (i < length)
            mine[k] = *(i < lengthA ? &a.items[startA + i] : &b.items[startB + i - lengthA]);
    for (unsigned k = 0; k < EACH; k++)
        tile[k * BLOCK + threadIdx.x] = mine[k];
    __syncthreads();

    List partA = {tile, lengthA}, partB = {tile + lengthA, length - lengthA};
    size_t first = (size_t)threadIdx.x * EACH;
    if (first < length)
        mergeFrom(first, EACH, partA, partB, mine);
    __syncthreads(); // Everyone has read the parts, so the result can take their place.
    for (unsigned k = 0; k < EACH; k++)
        tile[first + k] = mine[k];
    __syncthreads();
    for (size_t i = threadIdx.x; i < length; i += BLOCK)
        out[start + i] = tile[i];
}

typedef struct {
    const char *name;
    int perThread;
    bool tiled;
} Rung;

static const Rung rungs[] = {
    {"a search for each item", 1, false},
    {"a search for 7 items", EACH, false},
    {"tiles in shared memory", EACH, true},
};

static size_t ranksBytes(size_t n) {
    return ((n + TILE - 1) / TILE + 1) * sizeof(size_t);
}

static void launchRung(Rung rung, List d_a, List d_b, Item *d_out, size_t *d_ranks) {
    size_t perBlock = (size_t)BLOCK * rung.perThread;
    unsigned blocks = requireGrid((d_a.length + d_b.length + perBlock - 1) / perBlock);
    if (rung.tiled) {
        // There are few searches, so small blocks spread them over more SMs.
        rankTiles<<<blocks / 64 + 1, 64>>>(d_a, d_b, d_ranks, blocks);
        mergeTiles<<<blocks, BLOCK>>>(d_a, d_b, d_out, d_ranks);
    } else {
        mergeDirect<<<blocks, BLOCK>>>(d_a, d_b, d_out, rung.perThread);
    }
    CHECK(cudaGetLastError());
}

// Two sorted lists, one after the other, with many equal keys. The first begins later and ends
// sooner, so that some tiles take nothing from it. Each value is the item's place in `items`.
static void fillLists(Item *items, size_t lengthA, size_t n, unsigned seed) {
    uint64_t sequence = nextSequence(seed);
    unsigned key = (unsigned)(n / 16);
    for (size_t i = 0; i < n; i++) {
        key = i == lengthA ? 0 : key + (unsigned)(scramble(sequence + i) % 2);
        items[i].key = key;
        items[i].value = (unsigned)i;
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Merges two sorted arrays in three ways.",
                               "--n 16M|10007 --seed 1 --repeat 21 --json");
    useDevice(opt.device);
    size_t n = opt.n, lengthA = n / 3, bytes = n * sizeof(Item);
    if (n > UINT_MAX)
        exitWith(PRIMER_BAD_USAGE, "--n is too large: this input's keys need it below 2^32.");
    requireMemory(2 * bytes, 2 * bytes + ranksBytes(n));

    Item *h_data = (Item *)hostMalloc(bytes), *h_expected = (Item *)hostMalloc(bytes);
    fillLists(h_data, lengthA, n, opt.seed);
    List h_a = {h_data, lengthA}, h_b = {h_data + lengthA, n - lengthA};
    mergeOnHost(h_a, h_b, h_expected);
    Item *d_in, *d_out;
    size_t *d_ranks;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_ranks, ranksBytes(n)));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));
    List d_a = {d_in, lengthA}, d_b = {d_in + lengthA, n - lengthA};

    for (size_t k = 0; k < sizeof rungs / sizeof rungs[0]; k++) {
        poisonDevice(d_out, bytes);
        launchRung(rungs[k], d_a, d_b, d_out, d_ranks);
        CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
        checkUnsigneds(rungs[k].name, (unsigned *)h_expected, (unsigned *)h_data, 2 * n);

        Timer timer = startTimer(opt.repeat);
        while (timerRunning(&timer))
            launchRung(rungs[k], d_a, d_b, d_out, d_ranks);
        printTiming(rungs[k].name, &timer, 2 * bytes);
    }

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_ranks));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
