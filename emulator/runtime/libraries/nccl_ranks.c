// Joining a communicator does not wait for the other ranks, as nothing has to be connected. Each
// process emulates devices of its own, so ranks in different processes are refused.
#include "libraries/nccl_ranks.h"

#include <unistd.h>

typedef struct {
    pid_t process;
    uintptr_t team;
} Identity;

static Objects teams, ranks;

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

static uintptr_t newTeam(void) {
    Team *team = emuAllocate(sizeof *team);
    memset(team->devices, -1, sizeof team->devices);
    return addObject(&teams, team);
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
    ENTER();
    if (!id)
        return REFUSE(ncclInvalidArgument, NULL, "its argument is null");
    *id = (ncclUniqueId){0};
    memcpy(id, &(Identity){getpid(), newTeam()}, sizeof(Identity));
    return ncclSuccess;
}

static ncclResult_t join(ncclComm_t *comm, Team *team, int size, int number, int device) {
    if (!comm || number < 0 || number >= size)
        return REFUSE(ncclInvalidArgument, NULL, "comm is null, or there is no rank %d of %d",
                      number, size);
    if (size > MAX_DEVICES || device < 0 || device >= emuSettings.devices)
        return REFUSE(ncclInvalidArgument, "CUEMU_DEVICES sets how many devices are emulated.",
                      "rank %d of %d is on device %d, and there are %d devices", number, size,
                      device, emuSettings.devices);
    if ((team->size && team->size != size) || team->devices[number] >= 0)
        return REFUSE(ncclInvalidUsage, "each communicator needs an id of its own.",
                      "rank %d has joined already, or another rank gave another size", number);
    for (int other = 0; other < size; other++)
        if (team->devices[other] == device)
            return REFUSE(ncclInvalidUsage,
                          "each rank needs a device of its own: call cudaSetDevice first.",
                          "ranks %d and %d are both on device %d", other, number, device);
    team->size = size;
    team->devices[number] = device;
    *comm = (ncclComm_t)addObject(&ranks, emuCopyOf(&(Rank){team, number}, sizeof(Rank)));
    return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int size, ncclUniqueId id, int rank) {
    ENTER();
    Identity identity;
    memcpy(&identity, &id, sizeof identity);
    const char *launched = getenv("OMPI_COMM_WORLD_SIZE"); // So that the id's maker is refused too.
    if ((identity.process && identity.process != getpid()) ||
        (size > 1 && launched && strcmp(launched, "1") != 0))
        cuemuUnsupported("NCCL ranks in different processes; use one process, or MPI's own calls");
    Team *team = findObject(&teams, identity.team);
    if (!team)
        return REFUSE(ncclInvalidArgument, NULL, "the id did not come from ncclGetUniqueId");
    return join(comm, team, size, rank, emuCurrentDevice);
}

ncclResult_t ncclCommInitAll(ncclComm_t *comms, int size, const int *devices) {
    ENTER();
    if (!comms || size < 1)
        return REFUSE(ncclInvalidArgument, NULL, "it needs room for at least one communicator");
    Team *team = findObject(&teams, newTeam());
    for (int rank = 0; rank < size; rank++)
        PASS_ON(join(&comms[rank], team, size, rank, devices ? devices[rank] : rank));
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
DEFINE_QUERY(ncclCommCount, int *, rank.team->size)
DEFINE_QUERY(ncclCommUserRank, int *, rank.number)
DEFINE_QUERY(ncclCommCuDevice, int *, rank.team->devices[rank.number])
DEFINE_QUERY(ncclCommGetAsyncError, ncclResult_t *, ncclSuccess)
