// Ends the program from any layer. What an ending involves is the top layer's business, so that
// hands down a function.
#ifndef CUEMU_REPORT_STOP_H
#define CUEMU_REPORT_STOP_H

#include "model/block.h"

// Prints what is pending and writes the report, but does not exit.
extern void (*emuConclude)(int exitCode);

// Concludes, and exits with code 1.
_Noreturn void emuStopProgram(void);

// The same, with an error that names a feature the emulator lacks.
_Noreturn void emuUnsupported(const Running *by, const char *feature);

_Noreturn void emuStopAtDivisionByZero(const Running *by, Pc pc);

#endif
