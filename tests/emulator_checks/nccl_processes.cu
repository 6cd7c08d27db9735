// One of three processes that share an NCCL communicator. PROCESS is its number. The first writes
// the id to its output, and the others read it from their input. test_nccl.py starts them.
// Build: nvcc nccl_processes.cu -lnccl
#include "cases.h"

#include <nccl.h>
#include <unistd.h>

enum { PROCESSES = 3 };

__global__ void fill(int *x, int count, int first) {
    int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < count)
        x[i] = first + i;
}

static int process() {
    const char *number = getenv("PROCESS");
    REQUIRE(number);
    return *number - '0';
}

static ncclUniqueId sharedId() {
    ncclUniqueId id;
    if (process() == 0) {
        REQUIRE(ncclGetUniqueId(&id) == ncclSuccess);
        REQUIRE(write(STDOUT_FILENO, &id, sizeof id) == sizeof id);
    } else {
        REQUIRE(read(STDIN_FILENO, &id, sizeof id) == sizeof id);
    }
    return id;
}

// Element i of its input is 100 * rank + i.
struct Rank {
    int number, *in, *out;
    ncclComm_t comm;
    cudaStream_t stream;
    Rank(ncclUniqueId id, int rank, int ranks, int count) : number(rank) {
        cudaSetDevice(rank);
        stream = newStream(cudaStreamNonBlocking);
        in = blank<int>(count);
        out = blank<int>(count);
        fill<<<(count + 255) / 256, 256, 0, stream>>>(in, count, 100 * rank);
        ncclCommInitRank(&comm, ranks, id, rank);
    }
    explicit Rank(int count = PROCESSES) : Rank(sharedId(), process(), PROCESSES, count) {}
    ~Rank() {
        cudaStreamSynchronize(stream);
        ncclCommDestroy(comm);
        cudaFree(in);
        cudaFree(out);
    }
    int result(int i) const {
        cudaStreamSynchronize(stream);
        return fetch(out + i);
    }
    void sum(size_t count) const {
        ncclAllReduce(in, out, count, ncclInt, ncclSum, comm, stream);
    }
};

CASE(eachCall) {
    Rank r;
    r.sum(3);
    REQUIRE(r.result(0) == 300 && r.result(2) == 306);
    ncclAllReduce(r.in, r.out, 2, ncclInt, ncclAvg, r.comm, r.stream);
    REQUIRE(r.result(1) == 101);
    ncclReduce(r.in, r.number == 1 ? r.out : NULL, 1, ncclInt, ncclMax, 1, r.comm, r.stream);
    REQUIRE(r.result(0) == (r.number == 1 ? 200 : 100));
    ncclBroadcast(r.number == 2 ? r.in : NULL, r.out, 3, ncclInt, 2, r.comm, r.stream);
    REQUIRE(r.result(2) == 202);
    ncclReduceScatter(r.in, r.out, 1, ncclInt, ncclSum, r.comm, r.stream);
    REQUIRE(r.result(0) == 300 + 3 * r.number);
    ncclAllGather(r.out, r.out, 0, ncclInt, r.comm, r.stream);
    ncclAllGather(r.in + 1, r.out, 1, ncclInt, r.comm, r.stream);
    REQUIRE(r.result(0) == 1 && r.result(1) == 101 && r.result(2) == 201);
    ncclGroupStart();
    for (int peer = 0; peer < PROCESSES; peer++) {
        ncclRecv(r.out + peer, 1, ncclInt, peer, r.comm, r.stream);
        ncclSend(r.in + peer, 1, ncclInt, peer, r.comm, r.stream);
    }
    ncclGroupEnd();
    for (int peer = 0; peer < PROCESSES; peer++)
        REQUIRE(r.result(peer) == 100 * peer + r.number);
}

CASE(manyInPlaceWithNoWait) {
    const int count = 100003;
    Rank r(count);
    r.sum(count);
    for (int round = 0; round < 50; round++)
        ncclAllReduce(r.out, r.out, count, ncclInt, round < 4 ? ncclSum : ncclMin, r.comm,
                      r.stream);
    REQUIRE(r.result(count - 1) == 81 * (300 + 3 * (count - 1)));
}

CASE(twoRanksInEach) {
    ncclUniqueId id = sharedId();
    Rank *ranks[2];
    ncclGroupStart();
    for (int i = 0; i < 2; i++)
        ranks[i] = new Rank(id, process() + i * PROCESSES, 2 * PROCESSES, 2);
    ncclGroupEnd();
    ncclGroupStart();
    for (Rank *r : ranks) {
        r->sum(1);
        ncclSend(r->in, 1, ncclInt, (r->number + 2) % 6, r->comm, r->stream);
        ncclRecv(r->out + 1, 1, ncclInt, (r->number + 4) % 6, r->comm, r->stream);
    }
    ncclGroupEnd();
    for (Rank *r : ranks) {
        cudaSetDevice(r->number);
        REQUIRE(r->result(0) == 1500 && r->result(1) == 100 * ((r->number + 4) % 6));
        delete r;
    }
}

CASE(oneIsLate) {
    Rank r;
    if (r.number == 2)
        sleep(7); // More than twice the emulator's patience.
    r.sum(1);
    REQUIRE(r.result(0) == 300);
}

// The last rank goes on when its input ends, as it would when a message came through MPI.
CASE(oneWaitsElsewhere) {
    Rank r;
    char byte;
    if (r.number == 2)
        REQUIRE(read(STDIN_FILENO, &byte, 1) == 0);
    r.sum(1);
    REQUIRE(r.result(0) == 300);
}

CASE(countsDiffer) {
    Rank r;
    r.sum(r.number == 1 ? 2 : 3);
}

CASE(oneLeavesOut) {
    Rank r;
    if (r.number != 2)
        r.sum(1);
}

CASE(allReceiveFirst) {
    Rank r;
    ncclRecv(r.out, 1, ncclInt, (r.number + 1) % PROCESSES, r.comm, r.stream);
}

CASE(resultReadTooSoon) {
    Rank r;
    r.sum(1);
    int sum;
    cudaMemcpy(&sum, r.out, sizeof sum, cudaMemcpyDeviceToHost);
}

CASE(countInBytes) {
    Rank r;
    r.sum(PROCESSES * sizeof(int));
}

CASE(oneNeverJoins) {
    ncclUniqueId id = sharedId();
    if (process() != 2)
        Rank r(id, process(), PROCESSES, 1);
}
