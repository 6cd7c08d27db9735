// Make it efficient: a thread has 8 outputs, one below the other, and loads 9 pixels for each.
//
// convolve() sets each pixel of y to the weighted sum of the 3 x 3 pixels of x around it. Outside
// the picture a pixel counts as 0. Let a thread load each pixel once. Use no shared memory.

enum { BLOCK = 32, ROWS = 8 };

__constant__ float weights[3][3];

__device__ float pixelAt(const float *x, int nx, int ny, int row, int col) {
    return row >= 0 && row < ny && col >= 0 && col < nx ? x[row * nx + col] : 0;
}

__global__ void convolveKernel(const float *x, float *y, int nx, int ny) {
    int top = blockIdx.y * ROWS, col = blockIdx.x * BLOCK + threadIdx.x;
    if (col >= nx)
        return;
    float sums[ROWS] = {};
    // BEGIN ANSWER
    for (int line = 0; line < ROWS + 2; line++)
        for (int i = 0; i < 3; i++) {
            float pixel = pixelAt(x, nx, ny, top + line - 1, col + i - 1);
            for (int k = 0; k < ROWS; k++)
                if (line - k >= 0 && line - k < 3)
                    sums[k] += weights[line - k][i] * pixel;
        }
    // END ANSWER
    for (int k = 0; k < ROWS && top + k < ny; k++)
        y[(top + k) * nx + col] = sums[k];
}

void convolve(const float *x, const float *h_weights, float *y, int nx, int ny) {
    cudaMemcpyToSymbol(weights, h_weights, sizeof weights);
    dim3 grid((nx + BLOCK - 1) / BLOCK, (ny + ROWS - 1) / ROWS);
    convolveKernel<<<grid, BLOCK>>>(x, y, nx, ny);
}
