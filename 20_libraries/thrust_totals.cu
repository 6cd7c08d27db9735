// Thrust: whole-array algorithms in the style of C++'s standard library, with no kernel to write.
// Each sale has a shop and an amount. This finds each shop's total, and the sum of the squares.
// Build: nvcc 20_libraries/thrust_totals.cu -o thrust_totals
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <vector>

#include "../common/common.h"

enum { SHOPS = 100, LARGEST_AMOUNT = 20 };

// A functor: an object that can be called. Thrust compiles it into its own kernel.
struct Square {
    __host__ __device__ double operator()(int amount) const {
        return (double)amount * amount;
    }
};

static void run(size_t n, unsigned seed) {
    std::vector<int> h_shops(n), h_amounts(n), expected(SHOPS);
    fillInts(h_shops.data(), n, seed, 0, SHOPS - 1);
    fillInts(h_amounts.data(), n, seed, 1, LARGEST_AMOUNT);
    double expectedSquares = 0;
    for (size_t i = 0; i < n; i++) {
        expected[h_shops[i]] += h_amounts[i];
        expectedSquares += h_amounts[i] * h_amounts[i];
    }

    // A device_vector calls cudaMalloc and cudaMemcpy here, and cudaFree at the end of its scope.
    thrust::device_vector<int> shops = h_shops, amounts = h_amounts;
    thrust::device_vector<int> found(SHOPS), totals(SHOPS);

    // reduce_by_key adds up each run of equal keys, so equal keys must first be brought together.
    thrust::sort_by_key(shops.begin(), shops.end(), amounts.begin());
    auto ends = thrust::reduce_by_key(shops.begin(), shops.end(), amounts.begin(), found.begin(),
                                      totals.begin());
    size_t count = ends.first - found.begin();

    // Fused: the squares are added as they are made, and never stored.
    double squares = thrust::transform_reduce(amounts.begin(), amounts.end(), Square(), 0.0,
                                              cuda::std::plus<double>());

    // totals[i] would work on the host too, but each use of it is a cudaMemcpy.
    std::vector<int> h_found(SHOPS), h_totals(SHOPS), byShop(SHOPS);
    thrust::copy(found.begin(), found.end(), h_found.begin());
    thrust::copy(totals.begin(), totals.end(), h_totals.begin());
    for (size_t i = 0; i < count; i++)
        byShop[h_found[i]] = h_totals[i];
    checkInts("totals", expected.data(), byShop.data(), SHOPS);
    checkValue("sum of squares", expectedSquares, squares, 0, 0);
    printf("%zu sales in %zu shops. Shop %d took %d.\n", n, count, h_found[0], h_totals[0]);
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Adds up sales by shop with Thrust.", "--n 16M|10000 --seed 1");
    useDevice(opt.device);
    requireMemory(8 * opt.n, 40 * opt.n); // The sort takes scratch memory.
    try {
        run(opt.n, opt.seed);
    } catch (const std::exception &error) { // Thrust returns no error codes. It throws.
        exitWith(PRIMER_FAILED, "Thrust failed: %s", error.what());
    }
    return reportVerified();
}
