// The latest operations that ran, for finding races between streams and with the host. Kernels
// leave stamps in the buffers; a copy or a library call is remembered here, as regions.
#ifndef CUEMU_CHECKS_HISTORY_H
#define CUEMU_CHECKS_HISTORY_H

#include "memory/buffer.h"
#include "model/access.h"
#include "model/operation.h"

typedef struct {
    Region region;
    bool writes;
} RegionUse;

typedef struct {
    uint64_t serial;
    int slot, streamNumber;
    Epoch firstEpoch;
    bool fenced, isCopy, isStaged, allocates;
    const char *call, *kernel; // `kernel` is null for a copy or a library call.
    Pc pc;
    LIST(RegionUse) uses;
} PastOperation;

enum { REMEMBERED_OPERATIONS = 512 };

static inline bool isRemembered(const Operation *operation) {
    return operation->kind == OP_LAUNCH || operation->kind == OP_COPY ||
           operation->kind == OP_SET || operation->kind == OP_TASK ||
           operation->kind == OP_ALLOCATE;
}

// Between these two calls the checks take the operation's point of view.
void emuBeginOperation(const Operation *operation);
void emuEndOperation(void);

// Whether every earlier operation is certain to be over before the one that has begun.
bool emuFollowsAllOthers(void);

// Otherwise they take the host's, after this call.
void emuTakeHostView(const Clock *hostClock);
void emuForgetHostView(void);

void emuNoteHostPoll(void);
void emuNoteCopied(Buffer *buffer);

// Adds to what the operation that has begun is remembered to use.
void emuNoteUse(Region region, bool writes);

// The operation that ran in this epoch; null if it is forgotten, which counts as ordered.
const PastOperation *emuOperationAt(Epoch epoch);
bool emuOperationComesBefore(Epoch epoch, AccessStyle earlier, const Access *later);

void emuCheckAgainstCopies(Buffer *buffer, const Access *access);

// Checks an access by a copy or by the host, which leaves no stamps.
void emuCheckRange(Buffer *buffer, const Access *access);

// Returns the message, if this call wrote it.
struct Diagnostic *emuReportUnordered(const Buffer *buffer, const Access *access,
                                      const PastOperation *earlier, Pc earlierPc,
                                      bool earlierWrote);

#endif
