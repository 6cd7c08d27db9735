// Counts the calls with which the answer makes the host wait.
static int primerHostWaits;
#define cudaDeviceSynchronize() (primerHostWaits++, cudaDeviceSynchronize())
#define cudaStreamSynchronize(stream) (primerHostWaits++, cudaStreamSynchronize(stream))
#define cudaEventSynchronize(event) (primerHostWaits++, cudaEventSynchronize(event))

#include PRIMER_ANSWER

static __global__ void primerNegate(const int *x, int *negated, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        negated[i] = -x[i];
}

// Calls the answer between two other layers, in a stream like those of PyTorch.
void primerModel(const int *x, int *positives, size_t n, int *hostWaits) {
    int *d_negated, *d_count;
    cudaStream_t stream;
    cudaMalloc(&d_negated, n * sizeof(int));
    cudaMalloc(&d_count, sizeof(int));
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaDeviceSynchronize(); // For the copy that brought x.
    primerNegate<<<(unsigned)((n + 255) / 256), 256, 0, stream>>>(x, d_negated, n);
    primerHostWaits = 0;
    countPositive(d_negated, d_count, n, stream);
    *hostWaits = primerHostWaits;
    cudaMemcpyAsync(positives, d_count, sizeof(int), cudaMemcpyDeviceToDevice, stream);
    cudaDeviceSynchronize();
    cudaStreamDestroy(stream);
    cudaFree(d_negated);
    cudaFree(d_count);
}
