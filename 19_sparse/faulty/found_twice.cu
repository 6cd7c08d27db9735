// Wrong on purpose: one level of a search that tests a vertex and then marks it, in two steps.
// Every vertex of the frontier has an edge to vertex 0, which should join the next frontier once.
// Build: nvcc 19_sparse/faulty/found_twice.cu -o found_twice
#include "../../common/common.h"

__global__ void expand(const int *neighbour, int *level, int *next, int *found) {
    int v = neighbour[threadIdx.x];
    if (level[v] == -1) { // Another thread can pass this test before this one stores.
        level[v] = 1;
        next[atomicAdd(found, 1)] = v;
    }
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Puts a vertex in the frontier many times.", "");
    useDevice(opt.device);
    enum { FRONTIER = 64 };
    int *d_neighbour, *d_level, *d_next, *d_found, found;
    CHECK(cudaMalloc(&d_neighbour, FRONTIER * sizeof(int)));
    CHECK(cudaMalloc(&d_level, sizeof(int)));
    CHECK(cudaMalloc(&d_next, FRONTIER * sizeof(int)));
    CHECK(cudaMalloc(&d_found, sizeof(int)));
    CHECK(cudaMemset(d_neighbour, 0, FRONTIER * sizeof(int)));
    CHECK(cudaMemset(d_level, 0xFF, sizeof(int)));
    CHECK(cudaMemset(d_found, 0, sizeof(int)));

    expand<<<1, FRONTIER>>>(d_neighbour, d_level, d_next, d_found);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&found, d_found, sizeof found, cudaMemcpyDeviceToHost));
    checkValue("times that vertex 0 was found", 1, found, 0, 0);

    CHECK(cudaFree(d_neighbour));
    CHECK(cudaFree(d_level));
    CHECK(cudaFree(d_next));
    CHECK(cudaFree(d_found));
    return reportVerified();
}
