// NCCL with one rank, which is all that one GPU allows: each collective, and its answers to misuse.
// Build: nvcc tests/conformance/nccl.cu -lnccl
#include "conformance.h"

#include <nccl.h>

#define SHOW_NCCL(...) printf("%s -> %d\n", #__VA_ARGS__, (int)(__VA_ARGS__))

__global__ void count(int *v) {
    v[threadIdx.x] = threadIdx.x + 1;
}

int main() {
    ncclComm_t comm;
    int ranks = 0, rank = -1, device = -1;
    SHOW_NCCL(ncclCommInitAll(&comm, 1, NULL));
    SHOW_NCCL(ncclCommCount(comm, &ranks));
    SHOW_NCCL(ncclCommUserRank(comm, &rank));
    SHOW_NCCL(ncclCommCuDevice(comm, &device));
    printf("rank %d of %d, on device %d\n", rank, ranks, device);

    Results<int> source(4), results(4);
    int *in = source.device, *out = results.device;
    count<<<1, 4>>>(in);
    SHOW_NCCL(ncclAllReduce(in, out, 3, ncclInt, ncclSum, comm, 0));
    results.print("all-reduce", 4);
    SHOW_NCCL(ncclReduce(in + 1, out, 3, ncclInt, ncclMax, 0, comm, 0));
    results.print("reduce", 4);
    SHOW_NCCL(ncclBroadcast(in, out + 2, 2, ncclInt, 0, comm, 0));
    results.print("broadcast", 4);
    SHOW_NCCL(ncclAllGather(in, out, 4, ncclInt, comm, 0));
    results.print("all-gather", 4);
    SHOW_NCCL(ncclReduceScatter(in + 3, out, 1, ncclInt, ncclAvg, comm, 0));
    results.print("reduce-scatter", 4);
    SHOW_NCCL(ncclAllReduce(in, out, 0, ncclInt, ncclSum, comm, 0));
    results.print("no elements", 4);

    SHOW_NCCL(ncclBroadcast(in, out, 4, ncclInt, 1, comm, 0));
    SHOW_NCCL(ncclGroupEnd());
    SHOW_NCCL(ncclCommDestroy(comm));
}
