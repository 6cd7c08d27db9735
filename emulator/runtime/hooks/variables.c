// The rewriter makes each __shared__ or __device__ variable a reference, and asks here for what it
// refers to. Every thread asks for its kernel's shared variables, so that case comes first.
#include "memory/variables.h"
#include "host/windows.h"
#include "process/lifetime.h"
#include "workers/worker.h"

static NOINLINE void *findVariable(cuemuVariable *source, const void *initial) {
    cuemuStartUp();
    bool isShared =
        source->kind == CUEMU_VARIABLE_SHARED || source->kind == CUEMU_VARIABLE_DYNAMIC_SHARED;
    bool onHost = !runningThread();
    if (onHost) {
        emuLock();
        emuCloseHostWindows();
    }
    const Buffer *buffer =
        isShared ? emuMeetShared(&emuWorker.shared, source) : emuBufferOfVariable(source, initial);
    if (onHost)
        emuUnlock();
    if (!buffer)
        emuOutOfMemory();
    return (void *)buffer->base;
}

void *cuemuVariableAddress(cuemuVariable *source, const void *initial) {
    const Buffer *buffer = sharedAlreadyMet(&emuWorker.shared, source);
    return LIKELY(buffer) ? (void *)buffer->base : findVariable(source, initial);
}
