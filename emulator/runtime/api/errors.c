// The way into and out of every call, the last error, and sticky errors.
#include "api/call.h"
#include "host/sizes.h"
#include "host/timing.h"
#include "host/windows.h"
#include "model/device.h"
#include "process/lifetime.h"
#include "report/failures.h"
#include "streams/queue.h"

THREAD_LOCAL Call emuCall;
THREAD_LOCAL int emuCurrentDevice;
static THREAD_LOCAL cudaError_t lastError;
static THREAD_LOCAL Diagnostic *launchFailure;
static THREAD_LOCAL bool launchFailureWasIgnored;

int emuEnter(Call call) {
    cuemuStartUp();
    if (cuemuInKernel())
        cuemuUnsupported(call.isLaunch ? "launches from a kernel"
                                       : emuPhrase("%s in a kernel", call.name));
    emuLock();
    emuCloseHostWindows();
    emuCall = call;
    launchFailure = NULL;
    emuForgetReturnedFailure();
    return 0;
}

void emuLeave(const int *unused) {
    (void)unused;
    emuForgetHostObjects();
    emuUnlock();
}

void emuRecordFailure(cudaError_t error, const char *hint, const char *format, ...) {
    Text cause = {0}, advice = {0}; // Copied first, as finding the line makes phrases of its own.
    va_list arguments;
    va_start(arguments, format);
    emuAppendList(&cause, format, arguments);
    va_end(arguments);
    emuAppend(&advice, "%s", hint ? hint : "");

    Diagnostic *failure =
        emuHoldFailure(NULL, emuCall.isLaunch ? KIND_FAILED_LAUNCH : KIND_FAILED_CALL, emuCall.pc);
    if (failure->state == STATE_HELD && !failure->ignored) {
        failure->title.length = failure->detail.length = failure->hint.length = 0;
        emuAppend(&failure->title, "%s%s failed with %s (%d)",
                  emuCall.isLaunch ? "the launch of " : "", emuCall.name, cudaGetErrorName(error),
                  error);
        emuAppend(&failure->detail, "%s", textOf(&cause));
        emuAppend(&failure->hint, "%s", textOf(&advice));
    }
    emuClearText(&cause);
    emuClearText(&advice);

    if (emuCall.isLaunch) {
        launchFailure = failure;
        launchFailureWasIgnored = failure->ignored;
        failure->ignored = true;
    } else {
        emuReturnFailure(failure, true);
    }
    lastError = error;
    tellDebugger();
}

cudaError_t emuFailNotReady(const char *hint, const char *cause) {
    cudaError_t before = lastError;
    emuRecordFailure(cudaErrorNotReady, hint, "%s", cause);
    lastError = before;
    return cudaErrorNotReady;
}

void emuReturnLaunchFailure(void) {
    if (!launchFailure)
        return;
    launchFailure->ignored = launchFailureWasIgnored;
    emuReturnFailure(launchFailure, true);
}

cudaError_t emuDeviceState(void) {
    if (emuSettings.devices == 0)
        return FAIL(cudaErrorNoDevice, NULL, "CUEMU_DEVICES is 0");
    if (emuInHostFunction)
        return FAIL(cudaErrorNotPermitted, "make the call after waiting for the stream.",
                    "a host function in a stream may make no CUDA call");
    emuNoteDeviceUsed(emuCall.isLaunch ? "this launch" : emuCall.name, emuCall.pc);
    Device *device = &emuDevices[emuCurrentDevice];
    if (!device->faultSeen)
        return cudaSuccess;
    if (!emuCall.isLaunch)
        emuReturnFailure(device->faultDiagnostic, false);
    return lastError = device->fault;
}

cudaError_t cudaPeekAtLastError(void) {
    ENTER();
    if (lastError != cudaSuccess)
        emuMarkFailuresChecked();
    return lastError;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = cudaPeekAtLastError();
    lastError = cudaSuccess;
    return error;
}
