// CUB's warp, block and device calls, on inputs whose sums are exact.
// Build: nvcc cub.cu
#include <cub/cub.cuh>

#include <stdio.h>
#include <vector>

enum { THREADS = 80, ITEMS = 3, TILE = THREADS * ITEMS, ROOM = 4096 };

static int *d_in, *d_out, *d_more, *d_count;
static void *d_scratch;

// The first few, and a hash that depends on every item and on the order.
static void show(const char *name, const void *d_items, int n) {
    std::vector<int> items(n);
    cudaError_t error = cudaMemcpy(items.data(), d_items, n * sizeof(int), cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    printf("%s: error %d, %d items,", name, error, n);
    for (int i = 0; i < n; i++) {
        hash = hash * 31 + (unsigned)items[i];
        if (i < 6)
            printf(" %d", items[i]);
    }
    printf(", hash %08x\n", hash);
}

static int count() {
    int value = -1;
    cudaMemcpy(&value, d_count, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

struct Larger {
    __host__ __device__ int operator()(int a, int b) const {
        return a > b ? a : b;
    }
};

// Associative, and not commutative.
struct LastNonZero {
    __host__ __device__ int operator()(int a, int b) const {
        return b % 4 ? b : a;
    }
};

struct IsOdd {
    __host__ __device__ bool operator()(int x) const {
        return x % 2 != 0;
    }
};

struct ByTens {
    __host__ __device__ bool operator()(int a, int b) const {
        return a / 10 < b / 10;
    }
};

struct Running {
    int total;
    __device__ int operator()(int tile) {
        int earlier = total;
        total += tile;
        return earlier;
    }
};

__global__ void warps(const int *in, int *out) {
    __shared__ cub::WarpReduce<int>::TempStorage whole[2];
    __shared__ cub::WarpReduce<double, 8>::TempStorage eighths[8];
    __shared__ cub::WarpScan<int, 16>::TempStorage halves[4];
    int t = (int)threadIdx.x, x = in[t], total, scanned;
    int sum = cub::WarpReduce<int>(whole[t / 32]).Sum(x, 20);
    double small = cub::WarpReduce<double, 8>(eighths[t / 8]).Sum(x);
    out[t] = (t % 32 ? 0 : sum) + (t % 8 ? 0 : (int)small);
    cub::WarpScan<int, 16> scan(halves[t / 16]);
    scan.ExclusiveSum(x, scanned, total);
    out[64 + t] = scanned * 1000 + total;
    scan.InclusiveScan(x, scanned, LastNonZero());
    out[128 + t] = scanned * 1000 + scan.Broadcast(x, 3);
    scan.ExclusiveScan(x, out[192 + t], 7, Larger());
}

__global__ void blockSums(const int *in, int *out) {
    using Reduce = cub::BlockReduce<int, THREADS>;
    using Scan = cub::BlockScan<int, THREADS>;
    __shared__ Reduce::TempStorage forReduce;
    __shared__ Scan::TempStorage forScan;
    int t = (int)threadIdx.x, items[ITEMS], total;
    for (int i = 0; i < ITEMS; i++)
        items[i] = in[t * ITEMS + i];
    int all = Reduce(forReduce).Sum(items);
    __syncthreads();
    int some = Reduce(forReduce).Reduce(items[0], Larger(), 37);
    int apart = cub::BlockReduce<int, THREADS, cub::BLOCK_REDUCE_RAKING>().Sum(items[1]);
    out[t] = t == 0 ? all + 100 * some + 10000 * apart : 0;

    Scan(forScan).InclusiveScan(items[0], out[THREADS + t], LastNonZero(), total);
    __syncthreads();
    Running running = {total};
    for (int tile = 0; tile < 2; tile++) {
        Scan(forScan).ExclusiveSum(items, items, running);
        __syncthreads();
    }
    for (int i = 0; i < ITEMS; i++)
        out[2 * THREADS + t * ITEMS + i] = items[i];
}

__global__ void blockSort(const int *in, int *keysOut, int *valuesOut, int n) {
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_TRANSPOSE>;
    using Sort = cub::BlockRadixSort<int, THREADS, ITEMS, int>;
    using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
        Store::TempStorage store;
    } storage;
    int t = (int)threadIdx.x, keys[ITEMS], values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = t * ITEMS + i;
    Load(storage.load).Load(in, keys, n, 1000);
    __syncthreads();
    Sort(storage.sort).Sort(keys, values);
    __syncthreads();
    Store(storage.store).Store(valuesOut, values, n);
    __syncthreads();
    Sort(storage.sort).SortDescendingBlockedToStriped(keys, values, 1, 4);
    cub::StoreDirectStriped<THREADS>(t, keysOut, keys);
}

__global__ void blockMoves(const int *in, int *out) {
    using Exchange = cub::BlockExchange<int, THREADS, ITEMS>;
    using Histogram = cub::BlockHistogram<int, THREADS, ITEMS, 8, cub::BLOCK_HISTO_ATOMIC>;
    __shared__ Exchange::TempStorage forExchange;
    __shared__ Histogram::TempStorage forHistogram;
    int t = (int)threadIdx.x, items[ITEMS], ranks[ITEMS];
    cub::LoadDirectStriped<THREADS>(t, in, items, 200, -5);
    Exchange(forExchange).StripedToBlocked(items, items);
    __syncthreads();
    for (int i = 0; i < ITEMS; i++)
        ranks[i] = (t * ITEMS + i) * 7 % TILE;
    Exchange(forExchange).ScatterToStriped(items, ranks);
    cub::StoreDirectBlocked(t, out, items);
    for (int &item : items)
        item &= 7;
    Histogram(forHistogram).Histogram(items, out + TILE);
}

// Asks for the size of the scratch memory, and then makes the call.
#define CALL(function, ...)                                                                        \
    do {                                                                                           \
        size_t bytes = 0;                                                                          \
        cudaError_t asked = cub::function(nullptr, bytes, __VA_ARGS__);                            \
        cudaMalloc(&d_scratch, bytes);                                                             \
        if (asked || cub::function(d_scratch, bytes, __VA_ARGS__))                                 \
            printf("%s failed\n", #function);                                                      \
        cudaFree(d_scratch);                                                                       \
    } while (0)

static void reductions(int n) {
    CALL(DeviceReduce::Sum, d_in, d_out, n);
    CALL(DeviceReduce::Min, d_in, d_out + 1, n);
    CALL(DeviceReduce::Reduce, d_in, d_out + 2, n, Larger(), 30);
    show("Sum, Min and Reduce", d_out, 3);
    if (n == 0)
        return;
    CALL(DeviceReduce::ArgMax, d_in, d_out, (long long *)d_more, n);
    show("ArgMax", d_more, 1);
    CALL(DeviceScan::InclusiveScan, d_in, d_out, LastNonZero(), n);
    show("InclusiveScan", d_out, n);
    CALL(DeviceScan::ExclusiveSum, d_out, n);
    show("ExclusiveSum in place", d_out, n);
    CALL(DeviceHistogram::HistogramEven, d_in, d_out, 8, -30, 45, n);
    show("HistogramEven", d_out, 7);
    int offsets[] = {0, n / 3, n / 3, n};
    cudaMemcpy(d_more, offsets, sizeof offsets, cudaMemcpyHostToDevice);
    CALL(DeviceSegmentedReduce::Sum, d_in, d_out, 3, d_more, d_more + 1);
    show("segments", d_out, 3);
}

static void orders(int n) {
    CALL(DeviceSelect::If, d_in, d_out, d_count, n, IsOdd());
    show("If", d_out, count());
    CALL(DeviceRadixSort::SortKeys, d_in, d_out, n, 2, 5);
    show("SortKeys by three bits", d_out, n);
    CALL(DeviceMergeSort::StableSortKeys, d_out, n, ByTens());
    show("StableSortKeys", d_out, n);
    cub::DoubleBuffer<int> keys(d_out, d_more);
    CALL(DeviceRadixSort::SortKeys, keys, n);
    show("DoubleBuffer", keys.Current(), n);
    CALL(DeviceRunLengthEncode::Encode, keys.Current(), keys.Alternate(), d_out + ROOM, d_count, n);
    show("run lengths", d_out + ROOM, count());
}

static void neighbours(int n) {
    CALL(DevicePartition::If, d_in, d_out, d_count, n, IsOdd());
    show("DevicePartition", d_out, n);
    CALL(DeviceAdjacentDifference::SubtractLeft, d_out, n);
    show("SubtractLeft", d_out, n);
    cub::DeviceTransform::Transform(d_in, d_more, n, IsOdd());
    CALL(DeviceScan::InclusiveSumByKey, d_more, d_in, d_out, n);
    show("InclusiveSumByKey", d_out, n);
    CALL(DeviceScan::ExclusiveScanByKey, d_more, d_in, d_out, Larger(), 7, n);
    show("ExclusiveScanByKey", d_out, n);
}

static void floatKeys() {
    float keys[] = {1.5f, -0.0f, -INFINITY, 0.0f, -2.0f, INFINITY, -0.0f, 1.5f};
    float *d_keys = (float *)d_more;
    cudaMemcpy(d_keys, keys, sizeof keys, cudaMemcpyHostToDevice);
    CALL(DeviceRadixSort::SortPairsDescending, d_keys, d_keys + 8, d_in, d_out, 8);
    show("values of float keys", d_out, 8);
    size_t tooFew = 1;
    printf("too little scratch: %d\n",
           cub::DeviceScan::InclusiveSum(d_more, tooFew, d_in, d_out, 4000));
}

int main() {
    std::vector<int> in(ROOM);
    for (unsigned i = 0; i < ROOM; i++)
        in[i] = (int)((i + 1) * 2654435761U >> 16) % 100 - 40;
    for (int **array : {&d_in, &d_out, &d_more, &d_count})
        cudaMalloc(array, 2 * ROOM * sizeof(int));
    cudaMemcpy(d_in, in.data(), ROOM * sizeof(int), cudaMemcpyHostToDevice);

    warps<<<1, 64>>>(d_in, d_out);
    for (size_t part = 0; part < 4; part++)
        show("warps", d_out + 64 * part, 64);
    blockSums<<<1, THREADS>>>(d_in, d_out);
    show("BlockReduce", d_out, 1);
    show("BlockScan", d_out + THREADS, THREADS);
    show("BlockScan of tiles", d_out + (size_t)2 * THREADS, TILE);
    blockSort<<<1, THREADS>>>(d_in, d_out, d_more, 200);
    show("BlockRadixSort's values", d_more, 200);
    show("BlockRadixSort, striped", d_out, TILE);
    for (int n : {0, 1, 33, 4001}) {
        reductions(n);
        orders(n);
    }
    floatKeys();
    blockMoves<<<1, THREADS>>>(d_in, d_out);
    show("BlockExchange", d_out, TILE);
    show("BlockHistogram", d_out + TILE, 8);
    neighbours(301);
    for (int *array : {d_in, d_out, d_more, d_count})
        cudaFree(array);
    return 0;
}
