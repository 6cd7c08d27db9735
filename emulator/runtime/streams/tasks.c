// An operand is checked whole, so a message can name the parameter and the size that was asked for,
// which says more than the first element that a GPU would trip over.
#include "streams/tasks.h"

#include "checks/history.h"
#include "checks/written.h"
#include "counters/totals.h"
#include "cuda_runtime_api.h"
#include "memory/migration.h"
#include "model/device.h"
#include "report/failures.h"
#include "report/phrases.h"
#include "support/settings.h"

static const Operation *task;

static bool isEmpty(const Operand *operand) {
    return operand->use == USE_NONE || !operand->length || !operand->runs;
}

// The runs, joined into one if they lie end to end.
static Region regionOf(const Operand *operand) {
    size_t width = operand->length * operand->elementBytes, height = operand->runs;
    if (operand->step > operand->length || operand->part != PART_ALL)
        return (Region){(uintptr_t)operand->address, operand->step * operand->elementBytes, width,
                        height};
    width += (height - 1) * operand->step * operand->elementBytes;
    return (Region){(uintptr_t)operand->address, width, width, 1};
}

static Access accessToRun(const Operand *operand, size_t run) {
    Region region = regionOf(operand);
    size_t diagonal = run * operand->elementBytes, begin = 0, end = region.width;
    if (operand->part == PART_UPPER)
        end = diagonal + (operand->skipsDiagonal ? 0 : operand->elementBytes);
    else if (operand->part == PART_LOWER)
        begin = diagonal + (operand->skipsDiagonal ? operand->elementBytes : 0);
    return (Access){.address = region.address + run * region.pitch + begin,
                    .bytes = end - begin,
                    .pc = task->pc,
                    .writes = operand->use & USE_WRITE};
}

// A GPU's library launches a kernel with the pointer, and that kernel faults.
static bool fault(DiagnosticKind kind, cudaError_t error, const Operand *operand, const char *what,
                  const char *hint) {
    Diagnostic *failure = emuHoldFailure(NULL, kind, task->pc);
    if (!failure->title.length) {
        emuAppend(&failure->title, "%s was given %s as %s", task->call, what, operand->name);
        emuAppend(&failure->detail, "its kernel stopped with %s (%d)", cudaGetErrorName(error),
                  error);
        emuAppend(&failure->hint, "%s", hint);
    }
    failure->ignored = true; // Until a call returns the error, and the program looks.
    emuDevices[task->device].fault = error;
    emuDevices[task->device].faultDiagnostic = failure;
    return false;
}

static bool checkReachable(const Operand *operand, const Buffer *buffer) {
    if (!operand->address)
        return fault(KIND_ILLEGAL_ADDRESS, cudaErrorIllegalAddress, operand, "a null pointer",
                     "check that cudaMalloc set this pointer, and succeeded.");
    if (!buffer || isBareSymbol(buffer))
        return fault(KIND_HOST_MEMORY_IN_KERNEL, cudaErrorIllegalAddress, operand, "host memory",
                     buffer ? "get a __device__ variable's address with cudaGetSymbolAddress."
                            : "the library runs on the GPU. Pass a pointer from cudaMalloc, and "
                              "copy the data there with cudaMemcpy.");
    if (buffer->space == SPACE_DEVICE && !buffer->variable && buffer->device != task->device &&
        !emuDevices[task->device].reaches[buffer->device])
        return fault(
            KIND_ILLEGAL_ADDRESS, cudaErrorIllegalAddress, operand,
            emuPhrase("device %d's memory on device %d", buffer->device, task->device),
            "call cudaSetDevice before the allocation and the call, or enable peer access.");
    if ((uintptr_t)operand->address % operand->elementBytes)
        return fault(KIND_MISALIGNED_ACCESS, cudaErrorMisalignedAddress, operand,
                     "a misaligned pointer", "check the offset before the pointer is cast.");
    return true;
}

static bool checkFits(const Operand *operand, const Buffer *buffer) {
    size_t elements, bytes;
    bool isHuge = __builtin_mul_overflow(operand->runs - 1, operand->step, &elements) ||
                  __builtin_add_overflow(elements, operand->length, &elements) ||
                  __builtin_mul_overflow(elements, operand->elementBytes, &bytes);
    if (!isHuge && holds(buffer, (uintptr_t)operand->address, bytes))
        return true;
    Diagnostic *diagnostic =
        emuDiagnose(NULL, buffer->freed ? KIND_USE_AFTER_FREE : KIND_OUT_OF_BOUNDS, task->pc, 0, 0);
    if (!diagnostic)
        return false;
    const char *noun = operand->use & USE_WRITE ? "write" : "read";
    const char *start = emuElementInFull(buffer, &(Access){.address = (uintptr_t)operand->address});
    if (buffer->freed) {
        emuAppend(&diagnostic->title, "%s of freed memory in %s", noun, task->call);
        emuAppend(&diagnostic->detail, "%s is %s\nit was freed at %s", operand->name, start,
                  emuPlace(emuLocate(buffer->freedAt)));
        emuAppend(&diagnostic->hint, "free a buffer only after its last use.");
        return false;
    }
    emuAppend(&diagnostic->title, "out-of-bounds %s in %s", noun, task->call);
    emuAppend(&diagnostic->detail, "%s needs %zu elements of %zu bytes", operand->name, elements,
              operand->elementBytes);
    if (operand->runs > 1)
        emuAppend(&diagnostic->detail, " (%zu runs of %zu, starting %zu apart)", operand->runs,
                  operand->length, operand->step);
    emuAppend(&diagnostic->detail, "\nit starts at %s", start);
    emuAppend(&diagnostic->hint, "%s",
              operand->sizeHint ? operand->sizeHint
                                : "the library counts elements, and cudaMalloc counts bytes.");
    return false;
}

// Returns whether it named an element.
static bool reportUnwritten(const Operand *operand, const Buffer *buffer, Access run) {
    size_t begin = run.address - buffer->base, end = begin + run.bytes, at = begin;
    for (; (at = emuFindBit(buffer->written, at, end, false)) < end; at += operand->elementBytes) {
        at -= (at - begin) % operand->elementBytes;
        Access element = {
            .address = buffer->base + at, .bytes = operand->elementBytes, .pc = run.pc};
        Diagnostic *diagnostic = anyWritten(buffer, at, element.bytes)
                                     ? NULL
                                     : emuCheckBlankRead(buffer, &element, (AccessTrail){0});
        if (diagnostic) {
            diagnostic->title.length = 0;
            emuAppend(&diagnostic->title, "read of memory that was never written in %s, as %s",
                      task->call, operand->name);
            return true;
        }
    }
    return false;
}

static void checkContents(const Operand *operand, Buffer *buffer) {
    emuNoticeHostWrites(buffer);
    bool mayBeBlank = operand->use & USE_READ;
    for (size_t run = 0, runs = regionOf(operand).height; run < runs; run++) {
        Access access = accessToRun(operand, run);
        if (!access.bytes)
            continue;
        emuCheckRange(buffer, &access);
        mayBeBlank = mayBeBlank && !reportUnwritten(operand, buffer, access);
    }
}

static void record(const Operand *operand, Buffer *buffer) {
    Kernel *entry = task->launch.kernel;
    for (size_t run = 0, runs = regionOf(operand).height; run < runs; run++) {
        Access access = accessToRun(operand, run);
        size_t offset = access.address - buffer->base;
        if (!access.bytes)
            continue;
        entry->bytesRead += operand->use & USE_READ ? access.bytes : 0;
        entry->bytesWritten += access.writes ? access.bytes : 0;
        if (access.writes && emuSettings.checks)
            markWritten(buffer->written, offset, access.bytes);
        if (access.writes && buffer->byKernel)
            markWritten(buffer->byKernel, offset, access.bytes);
        if (buffer->space == SPACE_MANAGED && emuPagesMatter)
            emuTotals.pagesOnDemand +=
                emuTouchPages(buffer, offset, access.bytes, task->device, access.writes);
    }
    emuNoteUse(regionOf(operand), operand->use & USE_WRITE);
    emuNoteCopied(buffer);
}

bool emuUseOperands(const Operand *operands, size_t count) {
    for (const Operand *operand = operands; operand < operands + count; operand++) {
        Buffer *buffer = emuBufferAt((uintptr_t)operand->address);
        if (isEmpty(operand))
            continue;
        if (!checkReachable(operand, buffer) || !checkFits(operand, buffer))
            return false;
        if (emuSettings.checks)
            checkContents(operand, buffer);
    }
    for (const Operand *operand = operands; operand < operands + count; operand++)
        if (!isEmpty(operand))
            record(operand, emuBufferAt((uintptr_t)operand->address));
    return true;
}

void emuReportOverwrittenInput(const char *output, const char *input) {
    Diagnostic *diagnostic =
        emuSettings.checks ? emuDiagnose(NULL, KIND_GLOBAL_RACE, task->pc, 0, 0) : NULL;
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "race on global memory in %s", task->call);
    emuAppend(&diagnostic->detail, "%s is the same memory as %s, which other threads still read",
              output, input);
    emuAppend(&diagnostic->hint,
              "this call does not work in place. Give the result a buffer of its own.");
}

void emuRunTask(const Operation *operation) {
    task = operation;
    emuAddToKernel(operation->launch.kernel, &(cuemuCounters){.launches = 1});
    if (!emuSettings.skipKernels)
        operation->task(operation->launch.closure);
}
