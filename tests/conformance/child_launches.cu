// Launches from a kernel.
// Build: nvcc -rdc=true child_launches.cu -lcudadevrt
#include "conformance.h"

__global__ void append(int *number, int digit) {
    *number = *number * 10 + digit;
}

__global__ void appendTwice(int *number, int digit) {
    append<<<1, 1>>>(number, digit);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, digit + 1);
}

// A tail launch waits for all else, and the next launch in a stream for all of its predecessor.
__global__ void inOrder(int *out) {
    *out = 1;
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 5);
    appendTwice<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 6);
    append<<<1, 1>>>(out, 2);
    append<<<1, 1>>>(out, 3);
}

template <class T> __global__ void fillByParts(T *values, int count, T depth) {
    if (count == 1)
        *values = depth;
    else if (threadIdx.x == 0)
        fillByParts<<<1, 2, 0, cudaStreamFireAndForget>>>(values, count / 3 + 1, depth + 1);
    else
        fillByParts<<<1, 2>>>(values + count / 3 + 1, count - count / 3 - 1, depth + 1);
}

__global__ void sumWithShared(int *sum) {
    extern __shared__ int values[];
    values[threadIdx.x] = (int)(threadIdx.x + blockIdx.x);
    __syncthreads();
    atomicAdd(sum, values[blockDim.x - 1 - threadIdx.x]);
}

__device__ void launchSum(int *sum, unsigned size) {
    sumWithShared<<<size, size, size * sizeof(int)>>>(sum);
}

__global__ void everyThreadLaunches(int *out) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    launchSum(out + i, 10 * i + 1);
}

__global__ void streamsAndErrors(int *out) {
    cudaStream_t first, second;
    cudaEvent_t done;
    out[1] = cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    append<<<1, 1, 0, first>>>(out, 1);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done, 0);
    append<<<1, 1, 0, second>>>(out, 2);
    out[2] = cudaEventDestroy(done) + cudaStreamDestroy(first) + cudaStreamDestroy(second);
    append<<<1, 2000>>>(out, 9);
    out[3] = cudaPeekAtLastError();
    out[4] = cudaGetLastError();
    out[5] = cudaGetLastError();
    printf("%s\n", cudaGetErrorString((cudaError_t)out[5]));
}

int main() {
    SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4096));
    Results<int> out(16);
    inOrder<<<1, 1>>>(out.device);
    append<<<1, 1>>>(out.device, 8);
    out.print("order", 1);
    fillByParts<<<1, 2>>>(out.device, 16, 0);
    out.print("recursion", 16);
    everyThreadLaunches<<<3, 2>>>(out.device);
    out.print("a child for each thread", 6);
    streamsAndErrors<<<1, 1>>>(out.device);
    out.print("streams and errors", 6);
}
