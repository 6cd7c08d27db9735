// What the parts of NCCL share: communicators (nccl_ranks.c), the matching of their calls
// (nccl_matching.c), calls in other processes (nccl_messages.c) and the data (nccl_data.c).
#ifndef CUEMU_LIBRARIES_NCCL_RANKS_H
#define CUEMU_LIBRARIES_NCCL_RANKS_H

#include "libraries/nccl_team.h"
#include "streams/stream.h"

typedef struct {
    Team *team;
    int number;
} Rank;

ncclResult_t emuNewRank(ncclComm_t *comm, Team *team, int size, int number, int device);
ncclResult_t emuFindRank(ncclComm_t comm, Rank *rank);

typedef enum {
    ALL_REDUCE,
    REDUCE,
    REDUCE_SCATTER,
    ALL_GATHER,
    BROADCAST,
    SEND,
    RECEIVE,
    JOIN
} Pattern;

// One rank's call.
typedef struct {
    const void *send;
    void *receive;
    size_t count;
    Pattern pattern;
    ncclDataType_t type;
    ncclRedOp_t op;
    int other; // The root, or the peer.

    Rank rank;
    Stream *stream; // Null for a call in another process.
    Call call;
    size_t *waiting; // Its thread's count of calls that are not yet matched.
    bool isCopied;   // Its input has been read already: into `copy`, if it has a valid one.
    char *copy;
    size_t copyBytes;
} Request;

static inline bool isPointToPoint(const Request *request) {
    return request->pattern == SEND || request->pattern == RECEIVE;
}

// Returns once the other ranks have made their calls; in a group, leaves that to ncclGroupEnd.
void emuPostCall(Request request);

// Queues calls that match: one for each rank in order, or a send and then its receive.
void emuQueueExchange(const Request *requests, int count);

// Runs the stream up to the call, and sets `copy`.
void emuCopyInput(Request *request);

// Sends a call to the other processes that it concerns, if any.
void emuAnnounce(Request *request);

// The next call that another process has announced to this one, or false.
bool emuHearOfCall(Team *team, Request *request);

#endif
