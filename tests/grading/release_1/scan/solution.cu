// Write the inclusive prefix sum of x to out. Both are in device memory.
#define B 256
// BEGIN ANSWER
__global__ void blockScan(const int *x, int *out, int *sums, size_t n) {
    __shared__ int s[B];
    size_t i = (size_t)blockIdx.x * B + threadIdx.x;
    s[threadIdx.x] = i < n ? x[i] : 0;
    __syncthreads();
    for (unsigned d = 1; d < B; d *= 2) {
        int v = threadIdx.x >= d ? s[threadIdx.x - d] : 0;
        __syncthreads();
        s[threadIdx.x] += v;
        __syncthreads();
    }
    if (i < n)
        out[i] = s[threadIdx.x];
    if (threadIdx.x == B - 1)
        sums[blockIdx.x] = s[B - 1];
}
__global__ void addBack(int *out, const int *sums, size_t n) {
    size_t i = (size_t)blockIdx.x * B + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += sums[blockIdx.x - 1];
}
// END ANSWER
void scan(const int *x, int *out, size_t n) {
    // BEGIN ANSWER
    size_t blocks = (n + B - 1) / B;
    int *sums;
    cudaMalloc(&sums, blocks * sizeof(int));
    blockScan<<<blocks, B>>>(x, out, sums, n);
    if (blocks > 1) {
        scan(sums, sums, blocks);
        addBack<<<blocks, B>>>(out, sums, n);
    }
    cudaFree(sums);
    // END ANSWER
}
