// Four emulated devices. On a machine with fewer GPUs, the parts share those that it has.
extern "C" const int cuemuDefaultDevices = 4;

#include PRIMER_ANSWER

static void primerChooseDevices(int *devices, int parts) {
    int count = 1;
    cudaGetDeviceCount(&count);
    for (int p = 0; p < parts; p++)
        devices[p] = p % count;
}

void primerSmooth(const int *h_in, int *h_out, size_t n) {
    int devices[2];
    Half halves[2];
    primerChooseDevices(devices, 2);
    for (int side = 0; side < 2; side++) {
        Half &half = halves[side];
        half.device = devices[side];
        cudaSetDevice(half.device);
        cudaMalloc(&half.d_in, (n + 2) * sizeof(int));
        cudaMalloc(&half.d_out, n * sizeof(int));
        cudaMemset(half.d_in, 0, (n + 2) * sizeof(int));
        cudaMemcpy(half.d_in + 1, h_in + side * n, n * sizeof(int), cudaMemcpyHostToDevice);
        cudaStreamCreate(&half.stream);
        cudaEventCreateWithFlags(&half.sent, cudaEventDisableTiming);
        cudaDeviceSynchronize();
    }
    sumNeighbours(halves, n);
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
