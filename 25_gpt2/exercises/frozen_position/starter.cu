// This pass worked until it was put in a graph. Now only the first position is ever written.
//
// A pass copies the row at the position into the cache, and stores the sum of the cache's rows so
// far. The checker records launchPass() in a graph once, and replays that for every position.
// All pointers are to device memory. d_position points to an int that starts at 0.

enum { THREADS = 128 };

__device__ void appendAndSum(const float *rows, float *cache, float *sums, int width, size_t at) {
    size_t col = blockIdx.x * THREADS + threadIdx.x;
    if (col >= (size_t)width)
        return;
    cache[at * width + col] = rows[at * width + col];
    float sum = 0;
    for (size_t row = 0; row <= at; row++)
        sum += cache[row * width + col];
    sums[at * width + col] = sum;
}

__global__ void passKernel(const float *rows, float *cache, float *sums, int width, int position) {
    appendAndSum(rows, cache, sums, width, position);
}

void launchPass(const float *rows, float *cache, float *sums, int width, int *d_position,
                cudaStream_t stream) {
    static int position = 0;
    int blocks = (width + THREADS - 1) / THREADS;
    passKernel<<<blocks, THREADS, 0, stream>>>(rows, cache, sums, width, position);
    position += 1;
}
