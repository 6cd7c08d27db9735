// Make it efficient: the values are right, but two results go to memory only to be read back.
//
// gate() sets y = sigmoid(x) * x * g, the gate in the feed-forward layers of many language models.
// All three arrays are in device memory. Write each element once.

#include <math.h>
#include <stddef.h>

__global__ void sigmoid(const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 1 / (1 + expf(-x[i]));
}

__global__ void multiplyBy(const float *factor, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] *= factor[i];
}

void gate(const float *x, const float *g, float *y, size_t n) {
    unsigned blocks = (unsigned)((n + 255) / 256);
    sigmoid<<<blocks, 256>>>(x, y, n);
    multiplyBy<<<blocks, 256>>>(x, y, n);
    multiplyBy<<<blocks, 256>>>(g, y, n);
}
