// Filters a SIZE x SIZE image with 5 x 5 weights in constant memory, from shared tiles with a halo.
#include "workload.h"

#define RADIUS 2
#define WIDTH (2 * RADIUS + 1)
#define TILE 16
#define PADDED (TILE + 2 * RADIUS)

__constant__ float d_weights[WIDTH][WIDTH];

__host__ __device__ float pixelAt(const float *image, int x, int y, int n) {
    return x >= 0 && x < n && y >= 0 && y < n ? image[y * n + x] : 0;
}

__global__ void convolve(const float *image, float *out, int n) {
    __shared__ float tile[PADDED][PADDED];
    int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int y = ty; y < PADDED; y += TILE)
        for (int x = tx; x < PADDED; x += TILE)
            tile[y][x] = pixelAt(image, left + x - RADIUS, top + y - RADIUS, n);
    __syncthreads();
    float sum = 0;
    for (int y = 0; y < WIDTH; y++)
        for (int x = 0; x < WIDTH; x++)
            sum += d_weights[y][x] * tile[ty + y][tx + x];
    out[(top + ty) * n + left + tx] = sum;
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv, TILE);
    float *image = hostArray<float>(n * n), *out = hostArray<float>(n * n), weights[WIDTH * WIDTH];
    for (int i = 0; i < n * n; i++)
        image[i] = scrambled(i) >> 24;
    for (int w = 0; w < WIDTH * WIDTH; w++)
        weights[w] = w % 7 + 1;
    if (wantsReference(argc, argv)) {
        for (int i = 0; i < n * n; i++) {
            for (int w = 0; w < WIDTH * WIDTH; w++) {
                int x = i % n + w % WIDTH - RADIUS, y = i / n + w / WIDTH - RADIUS;
                out[i] += weights[w] * pixelAt(image, x, y, n);
            }
        }
    } else {
        float *d_image = deviceCopy(image, n * n), *d_out = deviceArray<float>(n * n);
        must(cudaMemcpyToSymbol(d_weights, weights, sizeof weights));
        convolve<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(d_image, d_out, n);
        fetchResult(out, d_out, n * n);
    }
    return printResult(out, n * n);
}
