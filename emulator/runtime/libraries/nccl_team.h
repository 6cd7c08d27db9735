// A team is the ranks that share one id. Each process emulates devices of its own, so the ranks of
// several processes meet in a file in memory: a roster, and after it their messages.
#ifndef CUEMU_LIBRARIES_NCCL_TEAM_H
#define CUEMU_LIBRARIES_NCCL_TEAM_H

#include "libraries/library.h"
#include "nccl.h"

#include <sys/types.h>

typedef struct {
    _Atomic pid_t process; // 0 until the rank joins.
    int device;
    _Atomic bool stalled; // Its process has been idle for long, in a call that waits for others.
} Member;

typedef struct {
    int size; // 0 until the first rank joins.
    Member members[MAX_DEVICES];
    _Atomic off_t sent[MAX_DEVICES][MAX_DEVICES]; // Bytes, by the two processes' first ranks.
} Roster;

typedef struct {
    ncclUniqueId id;
    Roster *roster;
    int file;      // -1 once this process has no more need of it.
    int ranksHere; // That have joined in this process, and not left.
    off_t received[MAX_DEVICES];
} Team;

ncclResult_t emuNewTeam(Team **team);
ncclResult_t emuFindTeam(ncclUniqueId id, Team **team);

ncclResult_t emuJoinTeam(Team *team, int size, int rank, int device);
void emuLeaveTeam(Team *team, int rank);

// A rank that has not joined yet, or -1.
int emuAbsentRank(const Team *team);

bool emuIsElsewhere(const Team *team, int rank);

// Whether a rank of another process has destroyed its communicator or ended, and has been heard
// out.
bool emuHasLeft(const Team *team, int rank);

// The lowest rank in the same process, which stands for that process in messages.
int emuFirstRankBeside(const Team *team, int rank);

// Appends to what this process tells another. The head and the body become visible together.
void emuSendMessage(Team *team, int to, const void *head, size_t headBytes, const void *body,
                    size_t bodyBytes);

// Reads the next bytes from another process, or returns false if there are none yet.
bool emuReceiveBytes(Team *team, int from, void *bytes, size_t count);

#endif
