// _exit, because the program's destructors might call into a runtime that is in mid-launch.
#include "report/stop.h"

#include "report/diagnostic.h"
#include "report/output.h"
#include "report/phrases.h"

#include <unistd.h>

void (*emuConclude)(int exitCode);

void emuStopProgram(void) {
    emuFlushDeviceOutput();
    emuConclude(1);
    _exit(1);
}

void emuUnsupported(const Running *by, const char *feature) {
    if (!by)
        emuLock();
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_UNSUPPORTED, CALLER(), 0);
    emuAppend(&diagnostic->title, "the emulator does not support %s", feature);
    emuAppend(&diagnostic->hint, "this program needs nvcc and a GPU.");
    emuStopProgram();
}

void emuStopAtDivisionByZero(const Running *by, Pc pc) {
    Diagnostic *diagnostic = emuDiagnosticAt(by, KIND_CRASH, pc, 0);
    emuAppend(&diagnostic->title, "integer division by zero %s", emuInThread(by));
    emuAppend(&diagnostic->hint, "a GPU carries on with a meaningless value. Check the divisor.");
    emuStopProgram();
}
