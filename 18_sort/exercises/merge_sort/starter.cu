// Write the kernel of a merge sort, in which each item finds its own place.
//
// mergeSort() sorts `keys`, and moves `values` with them. Equal keys keep their order. Both arrays
// are in device memory. Before each launch, the array consists of sorted runs of `width` items; the
// kernel merges runs 0 and 1, runs 2 and 3, and so on.

struct Items {
    int *keys, *values;
};

__global__ void mergeRuns(Items from, Items to, int n, int width) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int key = from.keys[i];
    int place = i; // TODO: where this item goes when its run is merged with the one beside it.
    to.keys[place] = key;
    to.values[place] = from.values[i];
}

void mergeSort(int *keys, int *values, int n) {
    Items from = {keys, values}, to;
    cudaMalloc(&to.keys, n * sizeof(int));
    cudaMalloc(&to.values, n * sizeof(int));
    // Two launches a turn bring the items back home. A pass too many only copies them.
    for (int width = 1; width < n; width *= 4) {
        mergeRuns<<<(n + 255) / 256, 256>>>(from, to, n, width);
        mergeRuns<<<(n + 255) / 256, 256>>>(to, from, n, 2 * width);
    }
    cudaFree(to.keys);
    cudaFree(to.values);
}
