// A kernel's own launches, and the few API calls that go with them. They run on a worker, which may
// not take the runtime's lock, so they take their turn instead. Children run in one order that
// suits all streams (see workers/children.c), which leaves a kernel's streams and events nothing to
// do.
#include "api/device_calls.h"

#include "cuda_runtime_api.h"
#include "report/failures.h"
#include "report/phrases.h"
#include "support/settings.h"
#include "workers/children.h"
#include "workers/worker.h"

enum { DEVICE_HANDLE = 0x10 };

typedef struct DeviceCalls {
    uint64_t block;
    Configuration configuration;
    cudaError_t lastError;
    Diagnostic *failure;
    bool failureWasIgnored;
} DeviceCalls;

static DeviceCalls *runningCalls(void) {
    requireKernel("a __device__ function's API calls");
    const Running *by = &emuWorker.running;
    ThreadExtras *extras = extrasOf(by);
    DeviceCalls *calls = extras->calls = extras->calls ? extras->calls : emuAllocate(sizeof *calls);
    if (calls->block != by->block->serial)
        *calls = (DeviceCalls){.block = by->block->serial};
    return calls;
}

Configuration *emuChildConfiguration(void) {
    emuWorker.running.control->getInOrder();
    return &runningCalls()->configuration;
}

static void holdRefusal(DeviceCalls *calls, const Launch *child, Refusal refusal) {
    const Running *by = &emuWorker.running;
    char *cause = emuCopyOf(refusal.cause, strlen(refusal.cause) + 1); // It is a phrase.
    calls->lastError =
        refusal.error == cudaErrorInvalidValue ? cudaErrorInvalidConfiguration : refusal.error;
    Diagnostic *failure = calls->failure =
        emuHoldFailure(by, KIND_FAILED_LAUNCH, child->launchedAt);
    if (!failure->title.length) {
        emuAppend(&failure->title, "the launch of %s failed with %s (%d) %s",
                  child->kernel->source->name, cudaGetErrorName(calls->lastError), calls->lastError,
                  emuInThread(by));
        emuAppend(&failure->detail, "%s", cause);
        emuAppend(&failure->hint, "%s", refusal.hint ? refusal.hint : "");
    }
    calls->failureWasIgnored = failure->ignored;
    failure->ignored = true;
    free(cause);
}

// Returns false after naming an argument that will be gone when the child runs.
static bool checkLifetimes(const Launch *child) {
    const Running *by = &emuWorker.running;
    const uintptr_t *words = child->closure;
    for (size_t i = 0; i < child->closureBytes / sizeof *words; i++) {
        const Buffer *buffer = mappedBufferAt(words[i]);
        bool isShared = buffer && buffer->space == SPACE_SHARED && holds(buffer, words[i], 0);
        if (!isShared && !isOnOwnStack(by, words[i]))
            continue;
        Diagnostic *diagnostic = emuDiagnose(by, KIND_ILLEGAL_ADDRESS, child->launchedAt, 0, 0);
        if (diagnostic) {
            emuAppend(&diagnostic->title, "a pointer to %s memory is passed to kernel %s %s",
                      isShared ? "shared" : "local", child->kernel->source->name, emuInThread(by));
            emuAppend(&diagnostic->hint, "a child kernel can reach only global and constant "
                                         "memory. Copy the data there, or pass it by value.");
        }
        return false;
    }
    return true;
}

void emuLaunchChild(cuemuKernel *kernel, void (*runThread)(void), const void *closure,
                    size_t closureBytes) {
    const Launch *parent = emuWorker.running.launch;
    const Configuration *configuration = emuChildConfiguration();
    Launch child = configuration->launch;
    child.kernel = emuKernelOf(kernel);
    child.device = parent->device;
    child.isAlone = parent->isAlone;
    child.runThread = runThread;
    child.closureBytes = closureBytes;
    Refusal refusal = emuCompleteLaunch(&child);
    if (refusal.error) {
        holdRefusal(runningCalls(), &child, refusal);
        return;
    }
    child.closure = emuCopyOf(closure, closureBytes);
    if (!emuSettings.checks || checkLifetimes(&child))
        emuAddChild(&child, (uintptr_t)configuration->stream == CUEMU_TAIL_STREAM);
    else
        free(child.closure);
}

cudaError_t cuemuInKernelPeekAtLastError(void) {
    DeviceCalls *calls = runningCalls();
    if (calls->lastError)
        calls->failure->ignored = calls->failureWasIgnored;
    return calls->lastError;
}

cudaError_t cuemuInKernelGetLastError(void) {
    cudaError_t error = cuemuInKernelPeekAtLastError();
    runningCalls()->lastError = cudaSuccess;
    return error;
}

cudaError_t cuemuInKernelStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    *stream = (cudaStream_t)DEVICE_HANDLE;
    return flags == cudaStreamNonBlocking ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cuemuInKernelEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    *event = (cudaEvent_t)DEVICE_HANDLE;
    return flags == cudaEventDisableTiming ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cuemuInKernelUseHandle(const void *handle) {
    return (uintptr_t)handle == DEVICE_HANDLE ? cudaSuccess : cudaErrorInvalidResourceHandle;
}
