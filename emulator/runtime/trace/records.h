// The members of the trace's records, each of which is one line of JSON.
#ifndef CUEMU_TRACE_RECORDS_H
#define CUEMU_TRACE_RECORDS_H

#include "model/kernel.h"
#include "report/diagnostic.h"

// From the launch's log. Launches are numbered from 1.
void emuAppendLaunch(Text *text, const Launch *launch, uint64_t number, bool finished);

// `launch` is 0 outside a launch.
void emuAppendDiagnostic(Text *text, const Diagnostic *diagnostic, uint64_t launch);

#endif
