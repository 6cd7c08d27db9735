// Mistakes with a thread's own variables. rewriter/locals.c says which of them the runtime hears
// of.
#include "checks/locals.h"

#include "checks/bad_address.h"
#include "report/diagnostic.h"
#include "report/phrases.h"

// The running thread's arrays, newest first. A thread that faulted leaves its list behind.
static cuemuLocalArray **arraysOf(const Running *by) {
    ThreadExtras *extras = extrasOf(by);
    if (extras->localArraysBlock != by->block->serial) {
        extras->localArraysBlock = by->block->serial;
        extras->localArrays = NULL;
    }
    return &extras->localArrays;
}

void emuAddLocalArray(const Running *by, cuemuLocalArray *record) {
    record->older = *arraysOf(by);
    *arraysOf(by) = record;
}

void emuRemoveLocalArray(const Running *by, const cuemuLocalArray *record) {
    *arraysOf(by) = record->older;
}

static void reportOverrun(const cuemuLocalArray *record, const Access *access) {
    const cuemuVariable *variable = record->variable;
    Buffer array = {.base = (uintptr_t)record->array,
                    .bytes = variable->bytes,
                    .usableBytes = variable->bytes,
                    .name = variable->name,
                    .elementName = variable->elementName,
                    .elementBytes = variable->elementBytes,
                    .variable = variable};
    emuReportOutside(&array, access);
}

void emuCheckLocalAccess(const Access *access) {
    for (const cuemuLocalArray *record = *arraysOf(access->by); record; record = record->older) {
        size_t offset = access->address - (uintptr_t)record->array, bytes = record->variable->bytes;
        if (offset + CUEMU_LOCAL_MARGIN >= CUEMU_LOCAL_MARGIN + bytes + CUEMU_LOCAL_MARGIN)
            continue;
        if (offset >= bytes || access->bytes > bytes - offset)
            reportOverrun(record, access);
        return;
    }
}

void emuReportUnset(const Running *by, const char *name, Pc pc) {
    Diagnostic *diagnostic = emuDiagnose(by, KIND_UNINITIALIZED_READ, pc, 0, 0);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "read of a variable that was never set %s", emuInThread(by));
    emuAppend(&diagnostic->detail, "%s is updated here, but was given no first value", name);
    emuAppend(&diagnostic->hint, "a local variable does not start at 0. Set it where it is "
                                 "declared, with `= 0`, or `= {0}` for an array.");
}
