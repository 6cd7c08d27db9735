// How a kernel's misuse of a texture or a surface ends it.
#ifndef CUEMU_API_BAD_ACCESS_H
#define CUEMU_API_BAD_ACCESS_H

#include "report/failures.h"
#include "report/phrases.h"
#include "workers/access.h"

static inline _Noreturn void refuseAccess(Pc pc, const char *what, const char *hint) {
    const Running *by = runningThread();
    Diagnostic *failure = emuHoldFailure(by, KIND_ILLEGAL_ADDRESS, pc);
    if (!failure->title.length) {
        emuAppend(&failure->title, "%s %s", what, emuInThread(by));
        emuAppend(&failure->hint, "%s", hint);
    }
    faultKernel(by, cudaErrorIllegalAddress, failure);
}

#endif
