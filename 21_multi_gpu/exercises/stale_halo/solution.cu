// Each of two GPUs holds half of a rod, and replaces every cell by the sum of it and its
// neighbours. It needs one cell of the other half for that, but can read that before it has come.
//
// Mend it with the events, so that the host does not have to wait. The checker counts your
// synchronizing calls as hostWaits, and wants none.

#include <stddef.h>

// Cells 1 to n are its own, and cells 0 and n + 1 are the halo, which starts as 0.
struct Half {
    int device;
    int *d_in, *d_out;
    cudaStream_t stream;
    cudaEvent_t sent;
};

__global__ void sumKernel(const int *in, int *out, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i] + in[i + 1] + in[i + 2];
}

void sumNeighbours(const Half halves[2], size_t n) {
    for (int side = 0; side < 2; side++) {
        Half own = halves[side], other = halves[1 - side];
        cudaSetDevice(own.device);
        cudaMemcpyPeerAsync(other.d_in + (side ? n + 1 : 0), other.device,
                            own.d_in + (side ? 1 : n), own.device, sizeof(int), own.stream);
    }
    // BEGIN ANSWER
    for (int side = 0; side < 2; side++)
        cudaEventRecord(halves[side].sent, halves[side].stream);
    for (int side = 0; side < 2; side++)
        cudaStreamWaitEvent(halves[side].stream, halves[1 - side].sent);
    // END ANSWER
    for (int side = 0; side < 2; side++) {
        Half own = halves[side];
        cudaSetDevice(own.device);
        sumKernel<<<(unsigned)((n + 255) / 256), 256, 0, own.stream>>>(own.d_in, own.d_out, n);
    }
}
