// Object files that leave cuemu, and that a Makefile may then link with g++ by mistake.
#ifndef CUEMU_DRIVER_OBJECTS_H
#define CUEMU_DRIVER_OBJECTS_H

#include "driver/translate.h"

// Compiles the unit so that any link but cuemu's fails, with one line that says what to do.
void compileForLaterLink(Toolchain toolchain, const Options *options, Unit unit,
                         const char *object);

#endif
