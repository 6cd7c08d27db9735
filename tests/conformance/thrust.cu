// Thrust's vectors, iterators and algorithms, and libcu++'s types and atomics.
// Build: nvcc thrust.cu
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#include <algorithm>
#include <list>
#include <stdio.h>
#include <vector>

using Ints = thrust::device_vector<int>;

// The first few, and a hash that depends on every item and on the order.
static void show(const char *name, const Ints &d_items, size_t n) {
    thrust::host_vector<int> items = d_items;
    unsigned hash = 0;
    printf("%s: %zu items,", name, n);
    for (size_t i = 0; i < n; i++) {
        hash = hash * 31 + (unsigned)items[i];
        if (i < 6)
            printf(" %d", items[i]);
    }
    printf(", hash %08x\n", hash);
}

struct Draw {
    __host__ __device__ int operator()(int i) const {
        thrust::minstd_rand engine;
        engine.discard(i);
        return (int)(engine() % 100);
    }
};

struct IsOdd {
    __host__ __device__ bool operator()(int x) const {
        return x % 2 != 0;
    }
};

struct Product {
    template <class Pair> __host__ __device__ int operator()(const Pair &pair) const {
        return thrust::get<0>(pair) * thrust::get<1>(pair);
    }
};

__global__ void useLibrary(int *totals, int *rows) {
    int id = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    cuda::std::array<int, 3> own = {id, 5, -id};
    thrust::sort(thrust::seq, own.begin(), own.end());
    cuda::std::complex<float> z(2, (float)id);
    rows[id] = own[2] + (int)(z * z).imag();
    cuda::atomic_ref<int, cuda::thread_scope_device>(totals[0]).fetch_add(id);
    cuda::atomic_ref<int, cuda::thread_scope_device>(totals[1]).fetch_max(id);
    cuda::atomic_ref<int, cuda::thread_scope_device>(totals[2]) -= 2;
}

// A message passed from the second warp to the first. The wait is bounded.
__global__ void handOver(int *flag, int *message) {
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
    if (threadIdx.x == 32) {
        message[0] = 42;
        ready.store(1, cuda::memory_order_release);
    } else if (threadIdx.x == 0) {
        for (int tries = 0; !ready.load(cuda::memory_order_acquire); tries++)
            if (tries == 1000000)
                __trap();
        message[1] = message[0];
    }
}

static void vectors() {
    std::list<short> source = {3, 1, 4};
    Ints v(source.begin(), source.end());
    v.push_back(9);
    v[1] = v[0];
    v[2] += 10;
    v.resize(6, -1);
    show("vector", v, v.size());
    std::vector<double> back(2);
    thrust::copy_n(v.begin() + 2, 2, back.begin());
    printf("back: %g %g, last %d\n", back[0], back[1], (int)v.back());

    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, thrust::raw_pointer_cast(v.data()));
    printf("in device memory: %d\n", attributes.type == cudaMemoryTypeDevice);
    try {
        v.reserve((size_t)1 << 42);
    } catch (const std::bad_alloc &) {
        printf("too large: bad_alloc\n");
    }
}

static void algorithms(int n) {
    Ints keys(n), values(n), out(n), sums(n);
    thrust::counting_iterator<int> zero(0);
    thrust::transform(zero, zero + n, keys.begin(), Draw());
    thrust::sequence(values.begin(), values.end());
    show("drawn", keys, n);
    auto pairs = thrust::make_zip_iterator(keys.begin(), values.begin());
    printf("sum %d, odd %d, largest at %d, dot %d\n", thrust::reduce(keys.begin(), keys.end()),
           (int)thrust::count_if(keys.begin(), keys.end(), IsOdd()),
           (int)(thrust::max_element(keys.begin(), keys.end()) - keys.begin()),
           thrust::transform_reduce(pairs, pairs + n, Product(), 7, cuda::std::plus<int>()));
    thrust::inclusive_scan(keys.begin(), keys.end(), out.begin());
    show("inclusive_scan", out, n);
    thrust::exclusive_scan(out.begin(), out.end(), out.begin(), 5);
    show("exclusive_scan in place", out, n);
    show("copy_if", out,
         thrust::copy_if(keys.begin(), keys.end(), out.begin(), IsOdd()) - out.begin());

    thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
    show("sorted keys", keys, n);
    show("their values", values, n);
    auto ends =
        thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), out.begin(), sums.begin());
    show("reduce_by_key", sums, ends.second - sums.begin());
    printf("lower_bound %d\n",
           (int)(thrust::lower_bound(keys.begin(), keys.end(), 50) - keys.begin()));
    auto end = thrust::set_difference(keys.begin(), keys.end(), zero, zero + 90, out.begin());
    show("set_difference", out, end - out.begin());
    show("unique", keys, thrust::unique(keys.begin(), keys.end()) - keys.begin());
}

static void streamsAndKernels() {
    Ints totals(3), rows(96), flag(1), message(2);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    int *d_rows = thrust::raw_pointer_cast(rows.data());
    useLibrary<<<3, 32, 0, stream>>>(thrust::raw_pointer_cast(totals.data()), d_rows);
    thrust::sort(thrust::cuda::par.on(stream), d_rows, d_rows + 96, cuda::std::greater<int>());
    show("after a kernel in its stream", rows, 96);
    show("atomic_ref", totals, 3);
    cudaStreamDestroy(stream);
    handOver<<<1, 64>>>(flag.data().get(), message.data().get());
    show("release and acquire", message, 2);
}

int main() {
    vectors();
    for (int n : {1, 33, 2500})
        algorithms(n);
    streamsAndKernels();
    return 0;
}
