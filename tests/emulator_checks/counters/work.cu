// One warp runs each kind of statement. A line's comment gives the instructions that the cost model
// counts there. See test_cost.py.
#include <stdio.h>

#ifdef __CUEMU__
#include <cuemu.h>
#endif

enum { WIDTH = 4 };

__device__ float square(float x) {
    return x * x;
}

__device__ float fourth(float x) {
    return square(square(x));
}

__device__ int countDown(int n) {
    return n > 0 ? countDown(n - 1) : 0;
}

__global__ void statements(float *out, float x, int n) {
    int t = (int)threadIdx.x;                 // 0
    x = x * x + 1;                            // 1: a multiply-add
    x += 2 * WIDTH;                           // 1: nvcc knows the product
    t = (t << 1) >> 1;                        // 2
    x = x / (float)n;                         // 16
    x = x / 3;                                // 2
    x = logf(x) + sqrtf(x);                   // 33
    x = fourth(x);                            // 2
    x = __shfl_sync(0xffffffffu, x, 0);       // 4
    x = static_cast<float>(n) < x ? 1.0f : x; // 2
    n += countDown(0);                        // 4: its recursion is not followed
    out[t * WIDTH + 1] = x;                   // 2: the address and the store
    for (int k = 0; k < WIDTH; k++) {         // 0: unrolled
        int twice = 2 * k + n;                // 0
        x += (float)twice;                    // 4
    }
    for (int k = 0; k < n; k++) // 3: one for each pass
        x *= x;                 // 3
#pragma unroll 1
    for (int k = 0; k < 2; k++) // 6
        x *= x;                 // 2
    int left = 2;
    do {
        left--;         // 2
    } while (left > 0); // 4
    if (t < 16)         // 2
        x += 1;         // 1
    else
        x = sqrtf(x); // 8: the warp runs both sides
    if (n > 100)
        x = sqrtf(x); // 0: no lane comes here
    out[t * WIDTH] = x;
    if (n > 0)
        return;
    out[t * WIDTH] = powf(x, x); // 0: nor here
}

int main() {
    float *out;
    if (cudaMalloc(&out, sizeof(float) * 32 * WIDTH) != cudaSuccess)
        return 1;
#ifdef __CUEMU__
    cuemuCountersStart();
    statements<<<1, 32>>>(out, 1, 3);
    cuemuCounters counted = cuemuCountersStop();
    printf("%llu %s\n", counted.cost, cuemuBound(&counted));
    cuemuCountersStart();
    counted = cuemuCountersStop();
    puts(cuemuBound(&counted));
#endif
    return cudaFree(out) != cudaSuccess;
}
