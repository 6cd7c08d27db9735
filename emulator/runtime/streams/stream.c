// A stream's clock says what its next operation comes after. The legacy stream's waiting for the
// others, and theirs for it, is worked out from the clocks when an operation is submitted.
#include "streams/stream.h"

#include "model/device.h"
#include "streams/handles.h"
#include "support/settings.h"

// A device's legacy stream has the slot of its number.
int emuNewSlot(void) {
    static unsigned given;
    int devices = MAX(emuSettings.devices, 1);
    return devices + (int)(given++ % (unsigned)(CLOCK_SLOTS - devices));
}

static Stream *newStream(Stream description) {
    description.slot = description.isLegacy ? description.device : emuNewSlot();
    return emuCopyOf(&description, sizeof description);
}

Stream *emuCreateStream(int device, unsigned flags, int priority) {
    static int created;
    return newStream(
        (Stream){.device = device, .flags = flags, .priority = priority, .number = ++created});
}

static Stream *legacyStream(int device) {
    static Stream *streams[MAX_DEVICES];
    if (!streams[device])
        streams[device] = newStream((Stream){.device = device, .isLegacy = true});
    return streams[device];
}

Stream *emuStreamOf(cudaStream_t handle, int device) {
    static THREAD_LOCAL Stream *perThread[MAX_DEVICES];
    if (!handle || handle == cudaStreamLegacy)
        return legacyStream(device);
    if (handle != cudaStreamPerThread)
        return emuObjectOf(HANDLE_STREAM, handle);
    if (!perThread[device])
        perThread[device] = newStream((Stream){.device = device});
    return perThread[device];
}

// The legacy default stream and the blocking streams of its device wait for each other.
Clock emuStreamClock(const Stream *stream) {
    Clock clock = stream->clock;
    joinClocks(&clock, &emuHostClock);
    if (stream->isLegacy)
        joinClocks(&clock, &emuDevices[stream->device].blockingWork);
    else if (!(stream->flags & cudaStreamNonBlocking))
        joinClocks(&clock, &legacyStream(stream->device)->clock);
    return clock;
}

void emuAdvanceStream(Stream *stream, const Clock *clock) {
    Device *device = &emuDevices[stream->device];
    joinClocks(&stream->clock, clock);
    joinClocks(&device->allWork, clock);
    if (!(stream->flags & cudaStreamNonBlocking))
        joinClocks(&device->blockingWork, clock);
}

void emuSubmit(Stream *stream, Operation *operation) {
    operation->slot = stream->slot;
    operation->streamNumber = stream->number;
    operation->device = stream->device;
    if (stream->capture) {
        operation->serial = stream->captureClock.serials[stream->slot] =
            stream->capture->work.count + 1;
        operation->clock = stream->captureClock;
        APPEND(stream->capture->work, *operation);
        return;
    }
    operation->clock = emuStreamClock(stream);
    operation->serial = operation->clock.serials[stream->slot] = ++emuOperationsIssued;
    emuAdvanceStream(stream, &operation->clock);
    emuEnqueue(operation);
}
