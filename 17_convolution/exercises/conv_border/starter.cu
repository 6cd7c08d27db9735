// Fix it: no access is out of bounds, and yet some pixels are wrong.
//
// convolve() sets each pixel of y to the weighted sum of the 3 x 3 pixels of x around it. Outside
// the picture a pixel counts as 0. x and y have ny rows of nx, and are in device memory.

__constant__ float weights[3][3];

__global__ void convolveKernel(const float *x, float *y, int nx, int ny) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= nx || row >= ny)
        return;
    float sum = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            int at = (row + j) * nx + col + i;
            if (at >= 0 && at < nx * ny)
                sum += weights[j + 1][i + 1] * x[at];
        }
    y[row * nx + col] = sum;
}

void convolve(const float *x, const float *h_weights, float *y, int nx, int ny) {
    cudaMemcpyToSymbol(weights, h_weights, sizeof weights);
    convolveKernel<<<dim3((nx + 15) / 16, (ny + 15) / 16), dim3(16, 16)>>>(x, y, nx, ny);
}
