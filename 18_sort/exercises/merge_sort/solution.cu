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
    // BEGIN ANSWER
    int run = i / width, other = min((run ^ 1) * width, n);
    int low = other, high = min(other + width, n);
    while (low < high) {
        int middle = low + (high - low) / 2;
        bool goesBefore = run % 2 == 0 ? from.keys[middle] < key : from.keys[middle] <= key;
        if (goesBefore)
            low = middle + 1;
        else
            high = middle;
    }
    int place = run / 2 * 2 * width + i % width + (low - other);
    // END ANSWER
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
