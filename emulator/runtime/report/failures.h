// Mistakes that CUDA itself reports with an error code. A program may provoke one and handle it, so
// its diagnostic is held back until it is clear that nobody looked, or that the program failed.
#ifndef CUEMU_REPORT_FAILURES_H
#define CUEMU_REPORT_FAILURES_H

#include "report/diagnostic.h"

// The held diagnostic for this place. The caller writes its texts if the title is empty.
Diagnostic *emuHoldFailure(const Running *by, DiagnosticKind kind, Pc pc);

// A call returns this failure's code, which counts as checked unless the caller discards it. A
// kernel's fault is returned by many calls, and one look is enough; `isNew` is false for those.
void emuReturnFailure(Diagnostic *failure, bool isNew);

void emuForgetReturnedFailure(void); // At the start of each call.

// cudaGetLastError or cudaPeekAtLastError gave the program an error. That counts even if the result
// is discarded, since a bare `cudaGetLastError();` clears an error on purpose.
void emuMarkFailuresChecked(void);

// At the end: ignored failures are errors, and so is the likely cause of a failed run.
void emuJudgeFailures(bool programFailed);

#endif
