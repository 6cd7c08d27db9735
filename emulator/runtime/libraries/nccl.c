// A call returns once every rank that it involves has made its own, so their work enters all the
// streams together. NCCL may block in the same way, which is why one thread that drives several
// ranks has to put their calls in a group.
#include "libraries/nccl_ranks.h"

#include "api/work.h"
#include "report/diagnostic.h"
#include "report/stop.h"

#include <time.h>

// A wait is a deadlock once the whole process has been all but idle for this long.
enum { PATIENCE_SECONDS = 3, POLL_NANOSECONDS = 2000000 };
#define IDLE_SHARE 0.05

static LIST(Request) posted; // Oldest first.
static THREAD_LOCAL LIST(Request) grouped;
static THREAD_LOCAL int groupDepth;

static bool isPointToPoint(const Request *request) {
    return request->pattern >= SEND;
}

// The oldest call by that rank that could pair with this one, or null.
static Request *partnerOf(const Request *request, int rank) {
    for (Request *other = posted.items; other < posted.items + posted.count; other++)
        if (other->waiting && other->rank.team == request->rank.team &&
            other->rank.number == rank &&
            (isPointToPoint(request) ? other->pattern == SEND + RECEIVE - request->pattern &&
                                           other->other == request->rank.number
                                     : !isPointToPoint(other)))
            return other;
    return NULL;
}

static const char *describe(const Request *request) {
    return emuPhrase("rank %d calls %s with count %zu, type %d, op %d and root or peer %d",
                     request->rank.number, request->call.name, request->count, request->type,
                     request->op, request->other);
}

static void checkAgreement(const Request *first, const Request *request) {
    if (first->count == request->count && first->type == request->type &&
        (isPointToPoint(first) || (first->pattern == request->pattern && first->op == request->op &&
                                   first->other == request->other)))
        return;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_DEADLOCK, request->call.pc, 0);
    emuAppend(&diagnostic->title, "the ranks disagree in %s", request->call.name);
    emuAppend(&diagnostic->detail, "%s\n", describe(first));
    emuAppend(&diagnostic->detail, "%s\nGPUs would hang, or give wrong data", describe(request));
    emuAppend(&diagnostic->hint, "every rank must make the same calls, in the same order.");
    emuStopProgram();
}

// Returns a rank whose call is missing, or -1 after it has queued them all.
static int match(Request *request) {
    Request *parts[MAX_DEVICES] = {request}, copies[MAX_DEVICES];
    bool isPair = isPointToPoint(request);
    int count = isPair ? 2 : request->rank.team->size;
    for (int i = isPair; i < count; i++) {
        int rank = isPair ? request->other : i;
        parts[i] = partnerOf(request, rank);
        if (!parts[i])
            return rank;
    }
    for (int i = 0; i < count; i++) {
        checkAgreement(parts[0], parts[i]);
        copies[request->pattern == RECEIVE ? 1 - i : i] = *parts[i];
        --*parts[i]->waiting;
        parts[i]->waiting = NULL;
    }
    emuQueueExchange(copies, count);
    return -1;
}

static void matchAll(void) {
    size_t kept = 0;
    for (size_t i = 0; i < posted.count; i++)
        if (posted.items[i].waiting)
            match(&posted.items[i]);
    for (size_t i = 0; i < posted.count; i++)
        if (posted.items[i].waiting)
            posted.items[kept++] = posted.items[i];
    posted.count = kept;
}

static _Noreturn void reportDeadlock(const size_t *waiting) {
    Request *request = posted.items;
    while (request->waiting != waiting)
        request++;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_DEADLOCK, request->call.pc, 0);
    emuAppend(&diagnostic->title, "%s on rank %d waits for rank %d, which makes no matching call",
              request->call.name, request->rank.number, match(request));
    emuAppend(&diagnostic->hint, "every rank must call it. If one thread drives several ranks, put "
                                 "their calls between ncclGroupStart and ncclGroupEnd.");
    emuStopProgram();
}

static void submitGroup(void) {
    size_t waiting = grouped.count;
    for (size_t i = 0; i < grouped.count; i++) {
        grouped.items[i].waiting = &waiting;
        APPEND(posted, grouped.items[i]);
    }
    free(grouped.items);
    memset(&grouped, 0, sizeof grouped);
    matchAll();
    double since = emuSeconds();
    for (clock_t busy = clock(); waiting;) {
        if (emuSeconds() - since > PATIENCE_SECONDS) {
            if ((double)(clock() - busy) < IDLE_SHARE * PATIENCE_SECONDS * CLOCKS_PER_SEC)
                reportDeadlock(&waiting);
            since = emuSeconds();
            busy = clock();
        }
        emuUnlock();
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        emuLock();
    }
}

ncclResult_t ncclGroupStart(void) {
    groupDepth++;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd(void) {
    ENTER();
    if (!groupDepth)
        return REFUSE(ncclInvalidUsage, NULL, "no group was started");
    if (--groupDepth == 0)
        submitGroup();
    return ncclSuccess;
}

static ncclResult_t submit(Request request, ncclComm_t comm, cudaStream_t stream) {
    PASS_ON(emuFindRank(comm, &request.rank));
    const Team *team = request.rank.team;
    if ((unsigned)request.type >= ncclNumTypes || (unsigned)request.op >= ncclNumOps)
        return REFUSE(ncclInvalidArgument, NULL, "type %d or op %d is none of NCCL's", request.type,
                      request.op);
    if (request.other < 0 || request.other >= team->size)
        return REFUSE(ncclInvalidArgument, NULL, "there is no rank %d of %d", request.other,
                      team->size);
    int device = team->devices[request.rank.number];
    request.stream = emuStreamOf(stream, device);
    if (!request.stream || request.stream->device != device)
        return REFUSE(ncclUnhandledCudaError, "call cudaSetDevice before cudaStreamCreate.",
                      "the stream is not one of device %d, where rank %d is", device,
                      request.rank.number);
    if (request.stream->capture)
        cuemuUnsupported("NCCL calls inside a graph");
    request.call = emuCall;
    APPEND(grouped, request);
    if (!groupDepth)
        submitGroup();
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
