// Fix it: each step must use only the values from the step before, and here it does not.
//
// spread() takes `steps` steps of heat flow in a box whose walls are at 0, and leaves the result in
// `heat`, which is in device memory. The kernel is right.

__device__ float heatAt(const float *in, int nx, int ny, int nz, int x, int y, int z) {
    bool inside = x >= 0 && x < nx && y >= 0 && y < ny && z >= 0 && z < nz;
    return inside ? in[(z * ny + y) * nx + x] : 0;
}

__global__ void step(const float *in, float *out, int nx, int ny, int nz) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    int x = at % nx, y = at / nx % ny, z = at / nx / ny;
    if (z >= nz)
        return;
    float around = 0;
    for (int d = -1; d <= 1; d += 2)
        around += heatAt(in, nx, ny, nz, x + d, y, z) + heatAt(in, nx, ny, nz, x, y + d, z) +
                  heatAt(in, nx, ny, nz, x, y, z + d);
    out[at] = in[at] / 4 + around / 8;
}

void spread(float *heat, int nx, int ny, int nz, int steps) {
    int points = nx * ny * nz, blocks = (points + 255) / 256;
    // BEGIN ANSWER
    float *spare;
    cudaMalloc(&spare, points * sizeof(float));
    float *from = heat, *to = spare;
    for (int s = 0; s < steps; s++) {
        step<<<blocks, 256>>>(from, to, nx, ny, nz);
        float *written = to;
        to = from;
        from = written;
    }
    if (from != heat)
        cudaMemcpy(heat, from, points * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(spare);
    // END ANSWER
}
