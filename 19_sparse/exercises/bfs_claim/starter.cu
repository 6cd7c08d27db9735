// Fix it: the search is right only while its threads happen to take turns.
//
// search() sets level[v] to the fewest edges from vertex 0 to v, or to -1 if there is no way. The
// edges from v lead to column[rowStart[v]] and on, up to rowStart[v + 1]. The host code is right.

__global__ void expand(const int *rowStart, const int *column, int *level, int depth,
                       const int *frontier, int size, int *next, int *found) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size)
        return;
    for (int e = rowStart[frontier[i]]; e < rowStart[frontier[i] + 1]; e++) {
        int u = column[e];
        if (level[u] == -1) {
            level[u] = depth;
            next[(*found)++] = u;
        }
    }
}

void search(const int *rowStart, const int *column, int *level, int vertices) {
    int *queue, *found; // Each frontier follows the one before it in the queue.
    cudaMalloc(&queue, vertices * sizeof(int));
    cudaMalloc(&found, sizeof(int));
    cudaMemset(level, 0xFF, vertices * sizeof(int));
    cudaMemset(level, 0, sizeof(int));
    cudaMemset(queue, 0, sizeof(int));
    int *frontier = queue;
    for (int size = 1, depth = 1; size > 0; depth++) {
        int *next = frontier + size;
        cudaMemset(found, 0, sizeof(int));
        expand<<<(size + 63) / 64, 64>>>(rowStart, column, level, depth, frontier, size, next,
                                         found);
        cudaMemcpy(&size, found, sizeof(int), cudaMemcpyDeviceToHost);
        frontier = next;
    }
    cudaFree(queue);
    cudaFree(found);
}
