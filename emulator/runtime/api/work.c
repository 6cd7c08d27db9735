// A capture in progress forbids some calls on every stream, so the list of captures is kept here.
#include "api/work.h"

#include "api/call.h"
#include "model/device.h"

Captures emuCaptures;

cudaError_t emuRefuseDuringCapture(Capture *capture) {
    capture->invalidated = true;
    return FAIL(cudaErrorStreamCaptureUnsupported,
                "move it before cudaStreamBeginCapture or after cudaStreamEndCapture.",
                "this call is not allowed while a stream is being captured");
}

cudaError_t emuCheckUnsafeCall(void) {
    for (size_t i = 0; i < emuCaptures.count; i++) {
        Capture *capture = emuCaptures.items[i];
        if (capture->mode == cudaStreamCaptureModeGlobal ||
            (capture->mode == cudaStreamCaptureModeThreadLocal &&
             pthread_equal(capture->thread, pthread_self())))
            return emuRefuseDuringCapture(capture);
    }
    return cudaSuccess;
}

cudaError_t emuFailInvalidated(void) {
    return FAIL(cudaErrorStreamCaptureInvalidated, NULL, "an earlier call spoiled the capture");
}

static cudaError_t checkCaptureAllows(const Stream *stream) {
    if (stream->capture && stream->capture->invalidated)
        return emuFailInvalidated();
    for (size_t i = 0; stream->isLegacy && i < emuCaptures.count; i++) {
        Capture *capture = emuCaptures.items[i];
        if (capture->origin->device == stream->device &&
            !(capture->origin->flags & cudaStreamNonBlocking)) {
            capture->invalidated = true;
            return FAIL(
                cudaErrorStreamCaptureImplicit,
                "give it the stream that is being captured, and use the Async form of a copy.",
                "it uses the default stream while another stream is being captured");
        }
    }
    return cudaSuccess;
}

cudaError_t emuCheckDeviceNumber(int device) {
    if (emuSettings.devices == 0)
        return emuDeviceState();
    if (device < 0 || device >= emuSettings.devices)
        return FAIL(cudaErrorInvalidDevice, "CUEMU_DEVICES sets how many devices are emulated.",
                    "there is no device %d: the last is %d", device, emuSettings.devices - 1);
    return cudaSuccess;
}

cudaError_t emuSynchronizeDevice(int device) {
    for (size_t i = 0; i < emuCaptures.count; i++)
        if (emuCaptures.items[i]->origin->device == device)
            return emuRefuseDuringCapture(emuCaptures.items[i]);
    emuWaitFor(&emuDevices[device].allWork);
    return emuDeviceState();
}

cudaError_t emuWaitBeforeFreeing(int device) {
    TRY(emuCheckUnsafeCall());
    emuWaitFor(&emuDevices[device].allWork);
    return emuDeviceState();
}

extern __attribute__((weak)) char cuemuPerThreadDefault, cuemuLegacyDefault;

// A library was compiled without the program's flags, so its null stream is the legacy one.
static cudaStream_t defaultStream(void) {
    if (!&cuemuPerThreadDefault || !(emuCall.isLaunch || !strncmp(emuCall.name, "cuda", 4)))
        return cudaStreamLegacy;
    if (&cuemuLegacyDefault)
        cuemuUnsupported("--default-stream per-thread for only some of a program's files");
    return cudaStreamPerThread;
}

cudaError_t emuFindStream(cudaStream_t handle, Stream **stream) {
    *stream = emuStreamOf(handle ? handle : defaultStream(), emuCurrentDevice);
    if (!*stream)
        return FAIL(cudaErrorInvalidResourceHandle, "create it with cudaStreamCreate first.",
                    "the stream was never created, or has been destroyed");
    return cudaSuccess;
}

cudaError_t emuFindStreamForWork(cudaStream_t handle, Stream **stream) {
    TRY(emuFindStream(handle, stream));
    return checkCaptureAllows(*stream);
}

void emuIssue(Stream *stream, Operation *operation) {
    operation->call = emuCall.name;
    operation->pc = emuCall.pc;
    emuSubmit(stream, operation);
}
