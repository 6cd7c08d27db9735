// Mend a simulation whose random walks are not random.
//
// Each of n walkers starts at 0, and takes `steps` steps: right for an odd number, left for an even
// one. Walker i draws from the start of subsequence i of the seed, so that a run can be repeated
// with any block size. `ends`, in device memory, receives where each one stops.

#include <curand_kernel.h>

__global__ void walk(int *ends, int n, int steps, unsigned seed) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= (size_t)n)
        return;
    curandStatePhilox4_32_10_t state;
    int place = 0;
    for (int step = 0; step < steps; step++) {
        curand_init(seed, 0, 0, &state);
        place += curand(&state) & 1 ? 1 : -1;
    }
    ends[i] = place;
}

void randomWalks(int *ends, int n, int steps, unsigned seed) {
    walk<<<(n + 255) / 256, 256>>>(ends, n, steps, seed);
}
