// One process for each GPU, which is how a job spans machines. Each counts the last digits of the
// squares in its share of 0 to n - 1, and MPI adds up the counts.
// Build: nvcc -ccbin=mpicxx 21_multi_gpu/mpi_ranks.cu -o mpi_ranks
// Run:   mpirun -n 2 ./mpi_ranks
#include "parts.h"

#define OMPI_SKIP_MPICXX // MPI's C interface is all that we link.
#include <mpi.h>

enum { DIGITS = 10 };

__host__ __device__ static size_t lastDigitOfSquare(size_t i) {
    return i % DIGITS * (i % DIGITS) % DIGITS;
}

static void countOnHost(unsigned long long *counts, size_t n) {
    for (size_t i = 0; i < n; i++)
        counts[lastDigitOfSquare(i)]++;
}

__global__ void countDigits(unsigned long long *counts, size_t first, size_t count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(&counts[lastDigitOfSquare(first + i)], 1ULL);
}

// Devices are numbered within a machine, so a process needs its rank among those on its machine.
static int localRank(void) {
    MPI_Comm machine;
    int rank;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    return rank;
}

int main(int argc, char **argv) {
    Options opt = parseOptions(argc, argv, "Runs one MPI rank on each GPU.", "--n 16M|20011");
    MPI_Init(&argc, &argv); // A failed MPI call ends the job by itself, so none is checked.
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    useDevice(opt.device + localRank() % countDevices());

    size_t first = startOf(rank, ranks, opt.n), count = startOf(rank + 1, ranks, opt.n) - first;
    printf("Rank %d of %d: %zu numbers from %zu\n", rank, ranks, count, first);
    unsigned long long *d_counts, h_own[DIGITS], h_all[DIGITS], h_expected[DIGITS] = {0};
    CHECK(cudaMalloc(&d_counts, sizeof h_own));
    CHECK(cudaMemset(d_counts, 0, sizeof h_own));
    if (count > 0)
        countDigits<<<blocksFor(count), THREADS>>>(d_counts, first, count);
    CHECK(cudaGetLastError());

    // MPI knows nothing of streams, and only some builds of it take device pointers. This copy both
    // waits for the kernel and brings the counts to the host.
    CHECK(cudaMemcpy(h_own, d_counts, sizeof h_own, cudaMemcpyDeviceToHost));
    MPI_Allreduce(h_own, h_all, DIGITS, MPI_UNSIGNED_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);

    countOnHost(h_expected, opt.n);
    checkCounts("the counts", h_expected, h_all, DIGITS);
    CHECK(cudaFree(d_counts));
    MPI_Finalize();
    return reportVerified();
}
