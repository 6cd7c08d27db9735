// The file has no name, so nothing is left behind however the processes end. An id says which
// process holds it open, and the others open it through /proc. Byte 0 is locked to change the
// roster, and each rank keeps byte 1 + rank locked, which the system undoes if its process dies.
#include "libraries/nccl_team.h"

#include "report/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

typedef struct {
    char mark[8];
    pid_t process;
    int file;
    size_t serial; // The number of a file is reused.
    char machine[sizeof((struct utsname *)0)->nodename];
} Identity;
_Static_assert(sizeof(Identity) <= sizeof(ncclUniqueId), "an id holds an Identity");

static const char MARK[] = "cuemu";
static LIST(Team *) teams;

static ncclResult_t addTeam(ncclUniqueId id, int file, Team **team) {
    void *roster = mmap(NULL, sizeof(Roster), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (roster == MAP_FAILED)
        return REFUSE(ncclSystemError, NULL, "cannot map the ranks' file: %s", strerror(errno));
    *team = emuCopyOf(&(Team){.id = id, .roster = roster, .file = file}, sizeof(Team));
    APPEND(teams, *team);
    return ncclSuccess;
}

ncclResult_t emuNewTeam(Team **team) {
    int file = memfd_create("cuemu-nccl", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, sizeof(Roster)) != 0)
        return REFUSE(ncclSystemError, NULL, "cannot make the ranks' file: %s", strerror(errno));
    struct utsname system;
    uname(&system);
    Identity identity = {.process = getpid(), .file = file, .serial = teams.count};
    memcpy(identity.mark, MARK, sizeof MARK);
    memcpy(identity.machine, system.nodename, sizeof identity.machine);
    ncclUniqueId id = {0};
    memcpy(&id, &identity, sizeof identity);
    return addTeam(id, file, team);
}

ncclResult_t emuFindTeam(ncclUniqueId id, Team **team) {
    for (size_t i = 0; i < teams.count; i++) {
        *team = teams.items[i];
        if (memcmp(&(*team)->id, &id, sizeof id) == 0)
            return ncclSuccess;
    }
    Identity identity;
    memcpy(&identity, &id, sizeof identity);
    if (memcmp(identity.mark, MARK, sizeof MARK) != 0)
        return REFUSE(ncclInvalidArgument,
                      "one rank makes the id, and sends all sizeof(id) bytes of it to the others.",
                      "the id did not come from ncclGetUniqueId");
    struct utsname system;
    uname(&system);
    if (strncmp(identity.machine, system.nodename, sizeof identity.machine) != 0)
        emuUnsupported(NULL, "NCCL ranks on different machines, or an id that was sent in part");
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", identity.process, identity.file);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return REFUSE(ncclSystemError, "the process that made the id must live until all join.",
                      "cannot reach process %d, which made the id", identity.process);
    return addTeam(id, file, team);
}

static int lockByte(const Team *team, int command, short type, off_t byte) {
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    while (fcntl(team->file, command, &lock) != 0 && errno == EINTR)
        continue;
    return lock.l_type;
}

static ncclResult_t enrol(Team *team, int size, int rank, int device) {
    Roster *roster = team->roster;
    if ((roster->size && roster->size != size) || roster->members[rank].process)
        return REFUSE(ncclInvalidUsage, "each communicator needs an id of its own.",
                      "rank %d has joined already, or another rank gave another size", rank);
    for (int other = 0; other < size; other++)
        if (roster->members[other].process && roster->members[other].device == device)
            return REFUSE(ncclInvalidUsage,
                          "each rank needs a device of its own: call cudaSetDevice first. "
                          "CUEMU_DEVICES sets how many are emulated.",
                          "ranks %d and %d are both on device %d", MIN(other, rank),
                          MAX(other, rank), device);
    lockByte(team, F_SETLK, F_WRLCK, 1 + rank);
    team->ranksHere++;
    roster->size = size;
    roster->members[rank].device = device;
    roster->members[rank].process = getpid();
    return ncclSuccess;
}

ncclResult_t emuJoinTeam(Team *team, int size, int rank, int device) {
    lockByte(team, F_SETLKW, F_WRLCK, 0);
    ncclResult_t result = enrol(team, size, rank, device);
    lockByte(team, F_SETLK, F_UNLCK, 0);
    return result;
}

void emuLeaveTeam(Team *team, int rank) {
    lockByte(team, F_SETLK, F_UNLCK, 1 + rank);
    if (--team->ranksHere == 0) { // The roster stays mapped, since queued work reads its size.
        close(team->file);
        team->file = -1;
    }
}

int emuAbsentRank(const Team *team) {
    for (int rank = 0; rank < team->roster->size; rank++)
        if (!team->roster->members[rank].process)
            return rank;
    return -1;
}

bool emuIsElsewhere(const Team *team, int rank) {
    pid_t process = team->roster->members[rank].process;
    return process && process != getpid();
}

static int firstRankIn(const Team *team, pid_t process) {
    int first = 0;
    while (team->roster->members[first].process != process)
        first++;
    return first;
}

int emuFirstRankBeside(const Team *team, int rank) {
    return firstRankIn(team, team->roster->members[rank].process);
}

static bool hasUnread(const Team *team, int from) {
    return team->received[from] < team->roster->sent[from][firstRankIn(team, getpid())];
}

bool emuHasLeft(const Team *team, int rank) {
    return emuIsElsewhere(team, rank) && lockByte(team, F_GETLK, F_WRLCK, 1 + rank) == F_UNLCK &&
           !hasUnread(team, emuFirstRankBeside(team, rank));
}

// Each pair has a terabyte of the file, which takes memory only where it is written and unread.
static off_t channel(int from, int to) {
    return (off_t)(1 + from * MAX_DEVICES + to) << 40;
}

static void transfer(int file, bool writes, char *bytes, size_t count, off_t at) {
    while (count) {
        ssize_t done = writes ? pwrite(file, bytes, count, at) : pread(file, bytes, count, at);
        if (done <= 0)
            emuOutOfMemory();
        bytes += done;
        count -= (size_t)done;
        at += done;
    }
}

void emuSendMessage(Team *team, int to, const void *head, size_t headBytes, const void *body,
                    size_t bodyBytes) {
    int from = firstRankIn(team, getpid());
    off_t at = channel(from, to) + team->roster->sent[from][to];
    transfer(team->file, true, (char *)head, headBytes, at);
    transfer(team->file, true, (char *)body, bodyBytes, at + (off_t)headBytes);
    team->roster->sent[from][to] += (off_t)(headBytes + bodyBytes);
}

bool emuReceiveBytes(Team *team, int from, void *bytes, size_t count) {
    if (!hasUnread(team, from))
        return false;
    off_t start = channel(from, firstRankIn(team, getpid()));
    transfer(team->file, false, bytes, count, start + team->received[from]);
    team->received[from] += (off_t)count;
    fallocate(team->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, start, team->received[from]);
    return true;
}
