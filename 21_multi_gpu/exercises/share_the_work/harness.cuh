// Four emulated devices. On a machine with fewer GPUs, the parts share those that it has.
extern "C" const int cuemuDefaultDevices = 4;

// Notes the parts into which the answer queues a copy before it first makes the host wait.
static float *primerParts[4];
static size_t primerRoom;
static bool primerQueued[4], primerHasWaited;

static inline void *primerCopyTo(void *to) {
    for (int p = 0; p < 4 && primerParts[p] && !primerHasWaited; p++)
        primerQueued[p] |= (size_t)to - (size_t)primerParts[p] < primerRoom;
    return to;
}

#define cudaMemcpyAsync(to, ...) cudaMemcpyAsync(primerCopyTo(to), __VA_ARGS__)
#define cudaMemcpy(to, ...) cudaMemcpy((primerHasWaited = true, to), __VA_ARGS__)
#define cudaDeviceSynchronize() (primerHasWaited = true, cudaDeviceSynchronize())
#define cudaStreamSynchronize(stream) (primerHasWaited = true, cudaStreamSynchronize(stream))
#define cudaEventSynchronize(event) (primerHasWaited = true, cudaEventSynchronize(event))

#include PRIMER_ANSWER

void primerShare(const float *h_in, float *h_out, size_t n, int parts, int *partsQueued) {
    int devices[4], count = 1;
    float *d_parts[4];
    cudaGetDeviceCount(&count);
    primerRoom = (n / parts + 1) * sizeof(float);
    for (int p = 0; p < parts; p++) {
        devices[p] = (parts - 1 - p) % count; // Part p need not be on device p.
        cudaSetDevice(devices[p]);
        cudaMalloc(&d_parts[p], primerRoom);
        primerParts[p] = d_parts[p];
    }
    doubleEverywhere(h_in, h_out, n, d_parts, devices, parts);
    *partsQueued = 0;
    for (int p = 0; p < parts; p++)
        *partsQueued += primerQueued[p];

    // Takes the result as it is on return, since cudaFree would wait on the answer's behalf.
    float *h_onReturn = (float *)malloc(n * sizeof(float));
    memcpy(h_onReturn, h_out, n * sizeof(float));
    for (int p = 0; p < parts; p++)
        cudaFree(d_parts[p]);
    memcpy(h_out, h_onReturn, n * sizeof(float));
    free(h_onReturn);
    cudaSetDevice(0);
}
