// Four emulated devices. On a machine with fewer GPUs, the parts share those that it has.
extern "C" const int cuemuDefaultDevices = 4;

// Counts the calls with which the answer makes the host wait.
static int primerHostWaits;
#define cudaDeviceSynchronize() (primerHostWaits++, cudaDeviceSynchronize())
#define cudaStreamSynchronize(stream) (primerHostWaits++, cudaStreamSynchronize(stream))
#define cudaEventSynchronize(event) (primerHostWaits++, cudaEventSynchronize(event))

#include PRIMER_ANSWER

void primerSmooth(const int *h_in, int *h_out, size_t n, int *hostWaits) {
    int count = 1;
    Half halves[2];
    cudaGetDeviceCount(&count);
    for (int side = 0; side < 2; side++) {
        Half &half = halves[side];
        half.device = side % count;
        cudaSetDevice(half.device);
        cudaMalloc(&half.d_in, (n + 2) * sizeof(int));
        cudaMalloc(&half.d_out, n * sizeof(int));
        cudaMemset(half.d_in, 0, (n + 2) * sizeof(int));
        cudaMemcpy(half.d_in + 1, h_in + side * n, n * sizeof(int), cudaMemcpyHostToDevice);
        cudaStreamCreate(&half.stream);
        cudaEventCreateWithFlags(&half.sent, cudaEventDisableTiming);
        cudaDeviceSynchronize();
    }
    primerHostWaits = 0;
    sumNeighbours(halves, n);
    *hostWaits = primerHostWaits;
    for (int side = 0; side < 2; side++) {
        cudaStreamSynchronize(halves[side].stream);
        cudaMemcpy(h_out + side * n, halves[side].d_out, n * sizeof(int), cudaMemcpyDeviceToHost);
    }
    for (const Half &half : halves) {
        cudaEventDestroy(half.sent);
        cudaStreamDestroy(half.stream);
        cudaFree(half.d_in);
        cudaFree(half.d_out);
    }
    cudaSetDevice(0);
}
