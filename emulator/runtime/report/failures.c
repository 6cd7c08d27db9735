// Whether a code was looked at is known one call later: the rewriter passes the result of each call
// that is a statement of its own to cuemuDiscardResult.
#include "report/failures.h"

static THREAD_LOCAL Diagnostic *justReturned;
static THREAD_LOCAL bool ignoredIfDiscarded;
static Diagnostic *latest;

Diagnostic *emuHoldFailure(const Running *by, DiagnosticKind kind, Pc pc) {
    latest = emuDiagnosticAt(by, kind, pc, 0);
    if (latest->title.length == 0)
        latest->state = STATE_HELD;
    return latest;
}

void emuReturnFailure(Diagnostic *failure, bool isNew) {
    latest = justReturned = failure;
    ignoredIfDiscarded = isNew || failure->ignored;
    if (!isNew)
        failure->ignored = false;
}

void emuForgetReturnedFailure(void) {
    justReturned = NULL;
}

void cuemuDiscardResult(cudaError_t result) {
    if (result == cudaSuccess || !justReturned)
        return;
    emuLock();
    justReturned->ignored = ignoredIfDiscarded;
    justReturned = NULL;
    emuUnlock();
}

void emuMarkFailuresChecked(void) {
    for (size_t i = 0; i < emuDiagnostics.count; i++)
        emuDiagnostics.items[i]->ignored = false;
}

void emuJudgeFailures(bool programFailed) {
    emuPrintIgnoredFailures();
    bool explained = emuErrorCount > 0;
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        Diagnostic *failure = emuDiagnostics.items[i];
        if (failure->state != STATE_HELD)
            continue;
        bool likelyCause = programFailed && failure == latest && !explained;
        if (!likelyCause && !isKernelFault(failure))
            continue;
        if (!likelyCause)
            failure->severity = SEVERITY_NOTE;
        emuPrintDiagnostic(failure);
    }
}
