// Find the k best of n scores in device memory, with CUB's radix sort.
//
// topScores() lists in `best`, also on the device, the places of the k highest scores, highest
// first. Of two equal scores the earlier comes first. For 5 9 2 9 and k = 3 that is 1 3 0.

#include <cub/device/device_radix_sort.cuh>

__global__ void number(int *places, int n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < (size_t)n)
        places[i] = (int)i;
}

void topScores(const float *scores, int *best, int n, int k) {
    float *sorted;
    int *places, *ranked;
    cudaMalloc(&sorted, n * sizeof(float));
    cudaMalloc(&places, n * sizeof(int));
    cudaMalloc(&ranked, n * sizeof(int));
    number<<<(n + 255) / 256, 256>>>(places, n);

    // BEGIN ANSWER
    void *scratch = NULL;
    size_t bytes = 0;
    cub::DeviceRadixSort::SortPairsDescending(NULL, bytes, scores, sorted, places, ranked, n);
    cudaMalloc(&scratch, bytes);
    cub::DeviceRadixSort::SortPairsDescending(scratch, bytes, scores, sorted, places, ranked, n);
    cudaFree(scratch);
    // END ANSWER

    cudaMemcpy(best, ranked, k * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaFree(sorted);
    cudaFree(places);
    cudaFree(ranked);
}
