// Recording takes the clock at once. Only the time is filled in later, when the queue gets there.
#include "streams/events.h"
#include "api/call.h"
#include "api/events.h"
#include "api/work.h"
#include "host/timing.h"
#include "streams/handles.h"

static cudaError_t create(cudaEvent_t *handle, unsigned flags) {
    REQUIRE(handle, "its argument `event` is null");
    REQUIRE(flags < 2 * cudaEventInterprocess, "0x%x is not a set of event flags", flags);
    REQUIRE(!(flags & cudaEventInterprocess) || flags & cudaEventDisableTiming,
            "cudaEventInterprocess needs cudaEventDisableTiming too");
    Event *event = emuAllocate(sizeof *event);
    event->flags = flags;
    event->device = emuCurrentDevice;
    *handle = emuNewHandle(HANDLE_EVENT, event, emuCurrentDevice);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    ENTER_DEVICE();
    return create(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    ENTER_DEVICE();
    return create(event, flags);
}

static cudaError_t findEvent(cudaEvent_t handle, Event **event) {
    *event = emuObjectOf(HANDLE_EVENT, handle);
    if (!*event)
        return FAIL(cudaErrorInvalidResourceHandle, "create it with cudaEventCreate first.",
                    "the event was never created, or has been destroyed");
    return cudaSuccess;
}

static cudaError_t findEventForHost(cudaEvent_t handle, Event **event) {
    TRY(findEvent(handle, event));
    if ((*event)->capture)
        return FAIL(cudaErrorCapturedEvent,
                    "record it outside the capture, or with cudaEventRecordWithFlags and "
                    "cudaEventRecordExternal.",
                    "the event was recorded into a graph");
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t handle) {
    ENTER_DEVICE();
    Event *event;
    TRY(findEvent(handle, &event));
    emuCloseHandle(handle);
    free(event);
    return cudaSuccess;
}

cudaError_t emuCaptureEvent(OperationKind kind, cudaEvent_t handle, cudaStream_t streamHandle) {
    Event *event;
    Stream *stream;
    TRY(findEvent(handle, &event));
    TRY(emuFindStreamForWork(streamHandle, &stream));
    if (!stream->capture)
        return FAIL(cudaErrorIllegalState, NULL, "the flags must be 0 outside a capture");
    emuIssue(stream, &(Operation){.kind = kind, .event = handle});
    return cudaSuccess;
}

static cudaError_t record(cudaEvent_t handle, cudaStream_t streamHandle) {
    Event *event;
    Stream *stream;
    TRY(findEvent(handle, &event));
    TRY(emuFindStreamForWork(streamHandle, &stream));
    if (event->device != stream->device)
        return FAIL(cudaErrorInvalidResourceHandle, NULL,
                    "the event belongs to device %d and the stream to device %d", event->device,
                    stream->device);
    if (!stream->capture)
        emuIssue(stream,
                 &(Operation){.kind = OP_RECORD, .event = handle, .issuedAt = emuSeconds()});
    event->recorded = true;
    event->capture = stream->capture;
    event->clock = stream->capture ? stream->captureClock : stream->clock;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    ENTER_DEVICE();
    return record(event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags <= cudaEventRecordExternal, "the flags must be 0 or cudaEventRecordExternal");
    return flags ? emuCaptureEvent(OP_RECORD, event, stream) : record(event, stream);
}

// Waiting for a captured event draws the stream into that capture.
static cudaError_t waitInCapture(Stream *stream, const Event *event) {
    Capture *capture = event->capture;
    REQUIRE(!capture->ended, "the event was recorded in a capture that has ended");
    if (stream->isLegacy || (stream->capture && stream->capture != capture)) {
        capture->invalidated = true;
        return FAIL(stream->isLegacy ? cudaErrorStreamCaptureImplicit : cudaErrorStreamCaptureMerge,
                    NULL, "this stream cannot join the event's capture");
    }
    if (!stream->capture) {
        stream->capture = capture;
        stream->captureClock = (Clock){0};
        APPEND(capture->members, stream);
    }
    joinClocks(&stream->captureClock, &event->clock);
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t streamHandle, cudaEvent_t handle, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags <= cudaEventWaitExternal, "the flags must be 0 or cudaEventWaitExternal");
    if (flags)
        return emuCaptureEvent(OP_WAIT, handle, streamHandle);
    Event *event;
    Stream *stream;
    TRY(findEvent(handle, &event));
    TRY(emuFindStreamForWork(streamHandle, &stream));
    if (event->capture)
        return waitInCapture(stream, event);
    if (stream->capture && event->recorded) {
        stream->capture->invalidated = true;
        return FAIL(cudaErrorStreamCaptureIsolation,
                    "wait before the capture, or pass cudaEventWaitExternal.",
                    "a graph cannot wait for an event that was recorded outside its capture");
    }
    emuAdvanceStream(stream, &event->clock);
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t handle) {
    ENTER_DEVICE();
    Event *event;
    TRY(findEventForHost(handle, &event));
    return emuPoll(&event->clock) ? emuDeviceState() : cudaErrorNotReady;
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
    ENTER();
    Event *event;
    TRY(findEventForHost(handle, &event));
    emuWaitFor(&event->clock);
    return emuDeviceState();
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t startHandle,
                                 cudaEvent_t endHandle) {
    ENTER_DEVICE();
    REQUIRE_POINTER(milliseconds);
    Event *start, *end;
    TRY(findEventForHost(startHandle, &start));
    TRY(findEventForHost(endHandle, &end));
    if (!start->recorded || !end->recorded)
        return FAIL(cudaErrorInvalidResourceHandle, "call cudaEventRecord on both.",
                    "an event was never recorded");
    if ((start->flags | end->flags) & cudaEventDisableTiming)
        return FAIL(cudaErrorInvalidResourceHandle, NULL,
                    "an event was created with cudaEventDisableTiming");
    Clock both = start->clock;
    joinClocks(&both, &end->clock);
    if (!emuPoll(&both))
        return emuFailNotReady("call cudaEventSynchronize on the later event first.",
                               "the events have not happened yet");
    emuNoteEmulatedTime(emuCall.pc);
    *milliseconds = (float)((end->seconds - start->seconds) * 1e3);
    return cudaSuccess;
}
