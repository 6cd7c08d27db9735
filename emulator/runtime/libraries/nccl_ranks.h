// What the parts of NCCL share: ranks (nccl_ranks.c), the matching of their calls (nccl.c), and the
// movement of data (nccl_data.c).
#ifndef CUEMU_LIBRARIES_NCCL_RANKS_H
#define CUEMU_LIBRARIES_NCCL_RANKS_H

#include "libraries/library.h"
#include "nccl.h"
#include "streams/stream.h"

typedef struct {
    int size;                 // 0 until the first rank joins.
    int devices[MAX_DEVICES]; // Of each rank, or -1 until it joins.
} Team;

typedef struct {
    Team *team;
    int number;
} Rank;

ncclResult_t emuFindRank(ncclComm_t comm, Rank *rank);

typedef enum { ALL_REDUCE, REDUCE, REDUCE_SCATTER, ALL_GATHER, BROADCAST, SEND, RECEIVE } Pattern;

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
    Stream *stream;
    Call call;
    size_t *waiting; // Its thread's count of calls that are not yet matched.
} Request;

// Queues calls that match: one for each rank in order, or a send and then its receive.
void emuQueueExchange(const Request *requests, int count);

#endif
