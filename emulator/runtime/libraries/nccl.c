// NCCL's calls that involve other ranks. Each checks its arguments, and posts a request.
#include "libraries/nccl_ranks.h"

#include "api/work.h"
#include "report/stop.h"

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int size, ncclUniqueId id, int rank) {
    ENTER();
    Team *team;
    PASS_ON(emuFindTeam(id, &team));
    PASS_ON(emuNewRank(comm, team, size, rank, emuCurrentDevice));
    emuPostCall((Request){.pattern = JOIN, .rank = {team, rank}});
    return ncclSuccess;
}

static ncclResult_t submit(Request request, ncclComm_t comm, cudaStream_t stream) {
    PASS_ON(emuFindRank(comm, &request.rank));
    const Roster *roster = request.rank.team->roster;
    if (emuAbsentRank(request.rank.team) >= 0)
        return REFUSE(ncclInvalidArgument, "end the group that holds ncclCommInitRank first.",
                      "not all ranks have joined the communicator");
    if ((unsigned)request.type >= ncclNumTypes || (unsigned)request.op >= ncclNumOps)
        return REFUSE(ncclInvalidArgument, NULL, "type %d or op %d is none of NCCL's", request.type,
                      request.op);
    if (request.other < 0 || request.other >= roster->size)
        return REFUSE(ncclInvalidArgument, NULL, "there is no rank %d of %d", request.other,
                      roster->size);
    int device = roster->members[request.rank.number].device;
    request.stream = emuStreamOf(stream, device);
    if (!request.stream || request.stream->device != device)
        return REFUSE(ncclUnhandledCudaError, "call cudaSetDevice before cudaStreamCreate.",
                      "the stream is not one of device %d, where rank %d is", device,
                      request.rank.number);
    if (request.stream->capture)
        cuemuUnsupported("NCCL calls inside a graph");
    emuPostCall(request);
    return ncclSuccess;
}

#define REQUEST(kind, from, to, elements, ...)                                                     \
    ((Request){.pattern = (kind),                                                                  \
               .send = (from),                                                                     \
               .receive = (to),                                                                    \
               .count = (elements),                                                                \
               .type = type,                                                                       \
               __VA_ARGS__})

ncclResult_t ncclAllReduce(const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(ALL_REDUCE, sendbuff, recvbuff, count, .op = op), comm, stream);
}

ncclResult_t ncclReduce(const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(REDUCE, sendbuff, recvbuff, count, .op = op, .other = root), comm,
                  stream);
}

ncclResult_t ncclReduceScatter(const void *sendbuff, void *recvbuff, size_t recvcount,
                               ncclDataType_t type, ncclRedOp_t op, ncclComm_t comm,
                               cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(REDUCE_SCATTER, sendbuff, recvbuff, recvcount, .op = op), comm, stream);
}

ncclResult_t ncclAllGather(const void *sendbuff, void *recvbuff, size_t sendcount,
                           ncclDataType_t type, ncclComm_t comm, cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(ALL_GATHER, sendbuff, recvbuff, sendcount, .other = 0), comm, stream);
}

ncclResult_t ncclBroadcast(const void *sendbuff, void *recvbuff, size_t count, ncclDataType_t type,
                           int root, ncclComm_t comm, cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(BROADCAST, sendbuff, recvbuff, count, .other = root), comm, stream);
}

ncclResult_t ncclBcast(void *buff, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                       cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(BROADCAST, buff, buff, count, .other = root), comm, stream);
}

ncclResult_t ncclSend(const void *sendbuff, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(SEND, sendbuff, NULL, count, .other = peer), comm, stream);
}

ncclResult_t ncclRecv(void *recvbuff, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
    ENTER();
    return submit(REQUEST(RECEIVE, NULL, recvbuff, count, .other = peer), comm, stream);
}
