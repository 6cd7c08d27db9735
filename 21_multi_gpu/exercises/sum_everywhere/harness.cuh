// Four emulated devices. On a machine with fewer GPUs, the parts share those that it has.
extern "C" const int cuemuDefaultDevices = 4;

#include PRIMER_ANSWER

static void primerChooseDevices(int *devices, int parts) {
    int count = 1;
    cudaGetDeviceCount(&count);
    for (int p = 0; p < parts; p++)
        devices[p] = p % count;
}

void primerSum(const int *h_in, int *h_out, size_t n, int parts) {
    int devices[4], *d_x[4], *d_spare;
    size_t bytes = n * sizeof(int);
    primerChooseDevices(devices, parts);
    for (int p = 0; p < parts; p++) {
        cudaSetDevice(devices[p]);
        cudaMalloc(&d_x[p], bytes);
        cudaMemcpy(d_x[p], h_in + p * n, bytes, cudaMemcpyHostToDevice);
        cudaDeviceSynchronize();
    }
    cudaStream_t stream;
    cudaSetDevice(0);
    cudaMalloc(&d_spare, bytes);
    cudaStreamCreate(&stream);
    sumEverywhere(d_x, devices, parts, n, d_spare, stream);
    cudaStreamSynchronize(stream);
    for (int p = 0; p < parts; p++) {
        cudaMemcpy(h_out + p * n, d_x[p], bytes, cudaMemcpyDeviceToHost);
        cudaFree(d_x[p]);
    }
    cudaFree(d_spare);
    cudaStreamDestroy(stream);
    cudaSetDevice(0);
}
