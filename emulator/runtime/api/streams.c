// Creating streams, waiting for them, and running host functions in them.
#include "api/call.h"
#include "api/work.h"
#include "streams/handles.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

static cudaError_t create(cudaStream_t *stream, unsigned flags, int priority) {
    REQUIRE_POINTER(stream);
    REQUIRE(flags <= cudaStreamNonBlocking, "0x%x is not a set of stream flags", flags);
    priority = MAX(MIN(priority, LEAST_PRIORITY), GREATEST_PRIORITY);
    *stream = emuNewHandle(HANDLE_STREAM, emuCreateStream(emuCurrentDevice, flags, priority),
                           emuCurrentDevice);
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    ENTER_DEVICE();
    return create(stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    ENTER_DEVICE();
    return create(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    ENTER_DEVICE();
    return create(stream, flags, priority);
}

// It does not wait: the stream's queued work still runs.
cudaError_t cudaStreamDestroy(cudaStream_t handle) {
    ENTER_DEVICE();
    Stream *stream;
    TRY(emuFindStream(handle, &stream));
    if (stream->number == 0)
        return FAIL(cudaErrorInvalidResourceHandle, NULL, "a default stream cannot be destroyed");
    emuCloseHandle(handle);
    if (!stream->capture)
        free(stream);
    return cudaSuccess;
}

static cudaError_t findWorkIn(cudaStream_t handle, Clock *work) {
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    *work = stream->isLegacy ? emuStreamClock(stream) : stream->clock;
    return stream->capture ? emuRefuseDuringCapture(stream->capture) : cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
    ENTER();
    Clock work;
    TRY(findWorkIn(handle, &work));
    emuWaitFor(&work);
    return emuDeviceState();
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
    ENTER_DEVICE();
    Clock work;
    TRY(findWorkIn(handle, &work));
    return emuPoll(&work) ? emuDeviceState() : cudaErrorNotReady;
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags) {
    ENTER_DEVICE();
    REQUIRE_POINTER(flags);
    Stream *stream;
    TRY(emuFindStream(handle, &stream));
    *flags = stream->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority) {
    ENTER_DEVICE();
    REQUIRE_POINTER(priority);
    Stream *stream;
    TRY(emuFindStream(handle, &stream));
    *priority = stream->priority;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    ENTER_DEVICE();
    if (least)
        *least = LEAST_PRIORITY;
    if (greatest)
        *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void *userData) {
    ENTER_DEVICE();
    REQUIRE_POINTER(function);
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    emuIssue(stream,
             &(Operation){.kind = OP_HOST_FUNCTION, .function = function, .userData = userData});
    return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE_POINTER(callback);
    REQUIRE(flags == 0, "the flags must be 0");
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    if (stream->capture)
        return emuRefuseDuringCapture(stream->capture);
    emuIssue(stream, &(Operation){.kind = OP_HOST_FUNCTION,
                                  .callback = callback,
                                  .callbackStream = handle,
                                  .userData = userData});
    return cudaSuccess;
}
