// A communicator is one rank's place in a team.
#include "libraries/nccl_ranks.h"

static Objects ranks;

ncclResult_t ncclGetVersion(int *version) {
    ENTER();
    if (!version)
        return REFUSE(ncclInvalidArgument, NULL, "its argument is null");
    *version = NCCL_VERSION_CODE;
    return ncclSuccess;
}

// The emulator's own message gives the cause.
const char *ncclGetLastError(ncclComm_t comm) {
    (void)comm;
    return "";
}

const char *ncclGetErrorString(ncclResult_t result) {
    static const char *const texts[] = {"no error",
                                        "unhandled cuda error",
                                        "unhandled system error",
                                        "internal error",
                                        "invalid argument",
                                        "invalid usage",
                                        "remote process exited or there was a network error",
                                        "NCCL operation in progress"};
    return (unsigned)result < COUNT_OF(texts) ? texts[result] : "unknown result code";
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
    ENTER();
    if (!id)
        return REFUSE(ncclInvalidArgument, NULL, "its argument is null");
    Team *team;
    PASS_ON(emuNewTeam(&team));
    *id = team->id;
    return ncclSuccess;
}

ncclResult_t emuNewRank(ncclComm_t *comm, Team *team, int size, int number, int device) {
    if (!comm || number < 0 || number >= size)
        return REFUSE(ncclInvalidArgument, NULL, "comm is null, or there is no rank %d of %d",
                      number, size);
    if (size > MAX_DEVICES || device < 0 || device >= emuSettings.devices)
        return REFUSE(ncclInvalidArgument, "CUEMU_DEVICES sets how many devices are emulated.",
                      "rank %d of %d is on device %d, and there are %d devices", number, size,
                      device, emuSettings.devices);
    PASS_ON(emuJoinTeam(team, size, number, device));
    *comm = (ncclComm_t)addObject(&ranks, emuCopyOf(&(Rank){team, number}, sizeof(Rank)));
    return ncclSuccess;
}

ncclResult_t ncclCommInitAll(ncclComm_t *comms, int size, const int *devices) {
    ENTER();
    if (!comms || size < 1)
        return REFUSE(ncclInvalidArgument, NULL, "it needs room for at least one communicator");
    Team *team;
    PASS_ON(emuNewTeam(&team));
    for (int rank = 0; rank < size; rank++)
        PASS_ON(emuNewRank(&comms[rank], team, size, rank, devices ? devices[rank] : rank));
    return ncclSuccess;
}

ncclResult_t emuFindRank(ncclComm_t comm, Rank *rank) {
    const Rank *found = findObject(&ranks, (uintptr_t)comm);
    if (!found)
        return REFUSE(ncclInvalidArgument, NULL,
                      "the communicator was never made, or has been destroyed");
    *rank = *found;
    return ncclSuccess;
}

ncclResult_t ncclCommFinalize(ncclComm_t comm) {
    ENTER();
    Rank rank;
    return emuFindRank(comm, &rank);
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
    ENTER();
    Rank rank;
    if (comm) {
        PASS_ON(emuFindRank(comm, &rank));
        emuLeaveTeam(rank.team, rank.number);
        destroyObject(&ranks, (uintptr_t)comm);
    }
    return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t) __attribute__((alias("ncclCommDestroy")));

#define DEFINE_QUERY(name, Result, value)                                                          \
    ncclResult_t name(ncclComm_t comm, Result result) {                                            \
        ENTER();                                                                                   \
        Rank rank;                                                                                 \
        PASS_ON(emuFindRank(comm, &rank));                                                         \
        if (!result)                                                                               \
            return REFUSE(ncclInvalidArgument, NULL, "its second argument is null");               \
        *result = (value);                                                                         \
        return ncclSuccess;                                                                        \
    }
DEFINE_QUERY(ncclCommCount, int *, rank.team->roster->size)
DEFINE_QUERY(ncclCommUserRank, int *, rank.number)
DEFINE_QUERY(ncclCommCuDevice, int *, rank.team->roster->members[rank.number].device)
DEFINE_QUERY(ncclCommGetAsyncError, ncclResult_t *, ncclSuccess)
