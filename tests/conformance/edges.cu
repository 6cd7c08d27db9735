// Flags and sizes at the edge of what the runtime accepts, limits that are set too late, and signed
// zeros.
#include "conformance.h"

#define SHOW_WITH_LAST(...)                                                                        \
    do {                                                                                           \
        cudaError_t error = (__VA_ARGS__);                                                         \
        printf("%s -> %s, last %s\n", #__VA_ARGS__, cudaGetErrorName(error),                       \
               cudaGetErrorName(cudaGetLastError()));                                              \
    } while (0)

#define BITS(x) printf("%-34s %08x\n", #x, __float_as_uint(x))

__global__ void nothing() {}

__global__ void useHeap(size_t bytes) {
    void *p = malloc(bytes);
    printf("malloc(%llu): %s\n", (unsigned long long)bytes, p ? "ok" : "null");
    free(p);
}

__global__ void zeros(float zero, float huge) {
    float minusZero = -zero;
    BITS(min(zero, minusZero));
    BITS(max(minusZero, zero));
    BITS(fminf(zero, minusZero));
    BITS(fmaxf(minusZero, zero));
    BITS(__fdividef(huge, huge));
}

static void showArguments() {
    static char q[8192];
    char *d, *p;
    size_t v, pitch;
    cudaStream_t s;
    cudaEvent_t a, b;
    MUST(cudaMalloc(&d, 1024));
    MUST(cudaStreamCreate(&s));
    MUST(cudaEventCreate(&a));
    SHOW_WITH_LAST(cudaDeviceGetLimit(&v, (cudaLimit)5)); // NOLINT: cuemu has no name for it.
    SHOW_WITH_LAST(cudaEventCreateWithFlags(&b, cudaEventInterprocess));
    SHOW_WITH_LAST(cudaSetDeviceFlags(3));
    SHOW_WITH_LAST(cudaHostRegister(q, 8192, 0xff00));
    SHOW_WITH_LAST(cudaMallocHost(&p, 0));
    SHOW_WITH_LAST(cudaMallocPitch(&p, &pitch, 0, 4));
    SHOW_WITH_LAST(cudaMemset2D(d, 4, 0, 8, 2));
    SHOW_WITH_LAST(cudaMemset2D(d, 4, 0, 8, 1));
    SHOW_WITH_LAST(cudaMemcpy2D(d, 4, q, 8, 8, 1, cudaMemcpyHostToDevice));
    SHOW_WITH_LAST(cudaStreamWaitEvent(s, a, 1));
    SHOW_WITH_LAST(cudaStreamSynchronize(cudaStreamPerThread));
    SHOW_WITH_LAST(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
    nothing<<<1, 1, 16>>>();
    printf("16 shared bytes after a limit of 0 -> %s\n", cudaGetErrorName(cudaGetLastError()));
    MUST(cudaFree(d));
}

static void showLateLimits() {
    useHeap<<<1, 1>>>(1 << 20);
    useHeap<<<1, 1>>>(8 << 20);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 32 << 20));
    cudaGetLastError();
    useHeap<<<1, 1>>>(32 << 20);
    SHOW(cudaDeviceSynchronize());
}

int main() {
    showArguments();
    showLateLimits();
    zeros<<<1, 1>>>(0, 1e38f);
    finishKernels();
}
