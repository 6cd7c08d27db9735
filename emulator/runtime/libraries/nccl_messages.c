// Tells the other processes of a team about a call, with the data that it gives. There it is
// matched like a call of their own, but has no stream.
#include "libraries/nccl_ranks.h"

static const char *const callNames[] = {"ncclAllReduce", "ncclReduce",    "ncclReduceScatter",
                                        "ncclAllGather", "ncclBroadcast", "ncclSend",
                                        "ncclRecv"};

static bool standsForAnotherProcess(const Team *team, int rank) {
    return emuIsElsewhere(team, rank) && emuFirstRankBeside(team, rank) == rank;
}

void emuAnnounce(Request *request) {
    Team *team = request->rank.team;
    for (int rank = 0; rank < team->roster->size; rank++) {
        if (!standsForAnotherProcess(team, rank) ||
            (isPointToPoint(request) && emuFirstRankBeside(team, request->other) != rank))
            continue;
        if (!request->isCopied)
            emuCopyInput(request);
        emuSendMessage(team, rank, request, sizeof *request, request->copy, request->copyBytes);
    }
}

bool emuHearOfCall(Team *team, Request *request) {
    for (int rank = 0; rank < team->roster->size; rank++) {
        if (!emuReceiveBytes(team, rank, request, sizeof *request))
            continue;
        request->rank.team = team; // The sender's pointers mean nothing here.
        request->stream = NULL;
        request->call = (Call){.name = callNames[request->pattern]};
        if (request->copy) {
            request->copy = emuAllocate(request->copyBytes);
            emuReceiveBytes(team, rank, request->copy, request->copyBytes);
        }
        return true;
    }
    return false;
}
