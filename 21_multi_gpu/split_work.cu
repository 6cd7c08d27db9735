// Squares a vector on all the GPUs at once, and gathers the result on one of them by peer copies.
// Build: nvcc 21_multi_gpu/split_work.cu -o split_work
#include "parts.h"

static void squareOnHost(const float *in, float *out, size_t n) {
    for (size_t i = 0; i < n; i++)
        out[i] = in[i] * in[i];
}

__global__ void square(float *x, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] *= x[i];
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Splits a vector between the GPUs.", "--n 16M|20011 --seed 1");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(float);
    requireMemory(3 * bytes, 2 * bytes);
    int parts = countParts(n);

    float *h_in, *h_out = (float *)hostMalloc(bytes), *h_expected = (float *)hostMalloc(bytes);
    CHECK(cudaMallocHost(&h_in, bytes)); // Pinned, or the host would wait for each copy in turn.
    fillFloats(h_in, n, opt.seed);
    squareOnHost(h_in, h_expected, n);

    float *d_whole, *d_part[MOST_PARTS];
    cudaStream_t streams[MOST_PARTS];
    CHECK(cudaMalloc(&d_whole, bytes));
    poisonDevice(d_whole, bytes);
    CHECK(cudaDeviceSynchronize()); // Other devices' streams do not wait for this one's.
    enablePeerAccess();

    for (int p = 0; p < parts; p++) {
        size_t first = startOf(p, parts, n), count = startOf(p + 1, parts, n) - first;
        printf("Part %d: %zu elements from %zu, on device %d\n", p, count, first, deviceOf(p));
        CHECK(cudaSetDevice(deviceOf(p))); // Memory, streams and launches belong to this device.
        CHECK(cudaMalloc(&d_part[p], count * sizeof(float)));
        CHECK(cudaStreamCreate(&streams[p]));
    }

    // Nothing in this loop waits, so the devices all work at once.
    for (int p = 0; p < parts; p++) {
        size_t first = startOf(p, parts, n), count = startOf(p + 1, parts, n) - first;
        size_t partBytes = count * sizeof(float);
        CHECK(cudaSetDevice(deviceOf(p)));
        CHECK(cudaMemcpyAsync(d_part[p], h_in + first, partBytes, cudaMemcpyDefault, streams[p]));
        square<<<blocksFor(count), THREADS, 0, streams[p]>>>(d_part[p], count);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyPeerAsync(d_whole + first, opt.device, d_part[p], deviceOf(p), partBytes,
                                  streams[p]));
    }
    for (int p = 0; p < parts; p++)
        CHECK(cudaStreamSynchronize(streams[p]));

    CHECK(cudaMemcpy(h_out, d_whole, bytes, cudaMemcpyDeviceToHost));
    checkFloats("the gathered squares", h_expected, h_out, n, 0, 0);

    for (int p = 0; p < parts; p++) {
        CHECK(cudaStreamDestroy(streams[p]));
        CHECK(cudaFree(d_part[p]));
    }
    CHECK(cudaFree(d_whole));
    CHECK(cudaFreeHost(h_in));
    free(h_out);
    free(h_expected);
    return reportVerified();
}
