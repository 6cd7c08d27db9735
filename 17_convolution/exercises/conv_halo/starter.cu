// Make it efficient: the values are right, but each pixel is read from global memory 25 times.
//
// convolve() sets each pixel of y to the weighted sum of the 5 x 5 pixels of x around it. Outside
// the picture a pixel counts as 0. Have each block copy the pixels that it needs into shared
// memory.

enum { TILE = 16, RADIUS = 2, SIDE = 2 * RADIUS + 1 };

__constant__ float weights[SIDE][SIDE];

__device__ float pixelAt(const float *x, int nx, int ny, int row, int col) {
    return row >= 0 && row < ny && col >= 0 && col < nx ? x[row * nx + col] : 0;
}

__global__ void convolveKernel(const float *x, float *y, int nx, int ny) {
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int row = top + threadIdx.y, col = left + threadIdx.x;
    float sum = 0;
    if (row >= ny || col >= nx)
        return;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            sum += weights[j][i] * pixelAt(x, nx, ny, row + j - RADIUS, col + i - RADIUS);
    y[row * nx + col] = sum;
}

void convolve(const float *x, const float *h_weights, float *y, int nx, int ny) {
    cudaMemcpyToSymbol(weights, h_weights, sizeof weights);
    dim3 grid((nx + TILE - 1) / TILE, (ny + TILE - 1) / TILE);
    convolveKernel<<<grid, dim3(TILE, TILE)>>>(x, y, nx, ny);
}
