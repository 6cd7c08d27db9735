// Each place that calls a library is an entry among the report's kernels, since on a GPU it would
// launch one. Whoever reads the report then sees all the device's traffic in one list.
#include "libraries/library.h"

#include "api/work.h"
#include "host/accesses.h"
#include "report/failures.h"
#include "report/phrases.h"
#include "report/stop.h"

static Kernel *entryOfCall(void) {
    typedef struct {
        Pc pc;
        cuemuKernel source;
    } Entry;
    static LIST(Entry *) entries;
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i]->pc == emuCall.pc && entries.items[i]->source.name == emuCall.name)
            return emuKernelOf(&entries.items[i]->source);
    Location where = emuLocateCaller(emuCall.pc);
    Entry *entry = emuAllocate(sizeof *entry);
    *entry =
        (Entry){emuCall.pc,
                {.name = emuCall.name, .file = where.file ? where.file : "", .line = where.line}};
    APPEND(entries, entry);
    return emuKernelOf(&entry->source);
}

cudaError_t emuQueueTask(cudaStream_t handle, void (*run)(const void *arguments),
                         const void *arguments, size_t bytes) {
    Stream *stream;
    TRY(emuDeviceState());
    TRY(emuFindStreamForWork(handle, &stream));
    Launch launch = {
        .kernel = entryOfCall(), .closure = emuCopyOf(arguments, bytes), .closureBytes = bytes};
    emuIssue(stream, &(Operation){.kind = OP_TASK, .task = run, .launch = launch});
    return cudaSuccess;
}

cudaError_t emuFinishStream(cudaStream_t handle) {
    Stream *stream;
    TRY(emuFindStream(handle, &stream));
    if (stream->capture)
        return emuRefuseDuringCapture(stream->capture);
    emuWaitFor(&stream->clock);
    return emuDeviceState();
}

void emuUseOnHost(const char *name, const void *address, size_t bytes, bool writes,
                  const char *hint) {
    Access access = {
        .address = (uintptr_t)address, .bytes = bytes, .pc = emuCall.pc, .writes = writes};
    const Buffer *buffer = emuBufferAt(access.address);
    if (!buffer || hostCanAccess(buffer)) {
        if (bytes)
            emuHostAccess(access);
        return;
    }
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_DEVICE_MEMORY_ON_HOST, emuCall.pc, 0);
    emuAppend(&diagnostic->title, "%s was given device memory as %s, which it uses on the host",
              emuCall.name, name);
    emuAppend(&diagnostic->detail, "%s",
              emuElementInFull(buffer, &(Access){.address = access.address}));
    emuAppend(&diagnostic->hint, "%s", hint);
    emuStopProgram();
}

void emuRecordStatus(const char *statusName, int status, const char *hint, const char *format,
                     ...) {
    Text cause = {0}; // Copied first, as finding the line makes phrases of its own.
    va_list arguments;
    va_start(arguments, format);
    emuAppendList(&cause, format, arguments);
    va_end(arguments);

    Diagnostic *failure = emuHoldFailure(NULL, KIND_FAILED_CALL, emuCall.pc);
    if (failure->state == STATE_HELD && !failure->ignored) {
        failure->title.length = failure->detail.length = failure->hint.length = 0;
        emuAppend(&failure->title, "%s failed with %s (%d)", emuCall.name, statusName, status);
        emuAppend(&failure->detail, "%s", textOf(&cause));
        emuAppend(&failure->hint, "%s", hint ? hint : "");
    }
    emuClearText(&cause);
    emuReturnFailure(failure, true);
}
