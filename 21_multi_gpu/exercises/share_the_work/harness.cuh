// Four emulated devices. On a machine with fewer GPUs, the parts share those that it has.
extern "C" const int cuemuDefaultDevices = 4;

#include PRIMER_ANSWER

static void primerChooseDevices(int *devices, int parts) {
    int count = 1;
    cudaGetDeviceCount(&count);
    for (int p = 0; p < parts; p++)
        devices[p] = p % count;
}

void primerShare(const float *h_in, float *h_out, size_t n, int parts) {
    int devices[4];
    float *d_parts[4];
    primerChooseDevices(devices, parts);
    for (int p = 0; p < parts; p++) {
        cudaSetDevice(devices[p]);
        cudaMalloc(&d_parts[p], (n / parts + 1) * sizeof(float));
    }
    doubleEverywhere(h_in, h_out, n, d_parts, devices, parts);

    // Takes the result as it is on return, since cudaFree would wait on the answer's behalf.
    float *h_onReturn = (float *)malloc(n * sizeof(float));
    memcpy(h_onReturn, h_out, n * sizeof(float));
    for (int p = 0; p < parts; p++)
        cudaFree(d_parts[p]);
    memcpy(h_out, h_onReturn, n * sizeof(float));
    free(h_onReturn);
    cudaSetDevice(0);
}
