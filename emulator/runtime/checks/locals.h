// Accesses to a thread's own stack.
#ifndef CUEMU_CHECKS_LOCALS_H
#define CUEMU_CHECKS_LOCALS_H

#include "model/access.h"

void emuAddLocalArray(const Running *by, cuemuLocalArray *record);
void emuRemoveLocalArray(const Running *by, const cuemuLocalArray *record);

// Reports the access if it touches the margin of one of the running thread's arrays.
void emuCheckLocalAccess(const Access *access);

void emuReportUnset(const Running *by, const char *name, Pc pc);

#endif
