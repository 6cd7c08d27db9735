// Fix two mistakes in coRank: one reads outside the arrays, and one shows only with equal keys.
//
// merge() merges the sorted arrays a[m] and b[n], and writes where each result came from: i for
// a[i], and m + j for b[j]. Of equal keys, those of `a` go first. All three are in device memory.

enum { BLOCK = 128, EACH = 4 };

// How many of the first k results come from `a`.
__device__ int coRank(int k, const int *a, int m, const int *b, int n) {
    int low = 0, high = k;
    while (low < high) {
        int i = low + (high - low) / 2;
        if (a[i] < b[k - i - 1])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

__global__ void mergeKernel(const int *a, const int *b, int *sources, int m, int n) {
    int first = (blockIdx.x * BLOCK + threadIdx.x) * EACH;
    if (first >= m + n)
        return;
    int i = coRank(first, a, m, b, n), j = first - i;
    for (int k = first; k < first + EACH && k < m + n; k++)
        sources[k] = j == n || (i < m && a[i] <= b[j]) ? i++ : m + j++;
}

void merge(const int *a, const int *b, int *sources, int m, int n) {
    mergeKernel<<<(m + n + BLOCK * EACH - 1) / (BLOCK * EACH), BLOCK>>>(a, b, sources, m, n);
}
