// Other programs, and the scratch files that pass between them.
#ifndef CUEMU_DRIVER_PROCESS_H
#define CUEMU_DRIVER_PROCESS_H

#include "support/text.h"

// A fresh path in a private folder, which is removed when cuemu ends.
const char *scratchPath(const char *extension);

// An output appears whole or not at all, because make would trust the half that a kill leaves. It
// is written to its draft, which is then published. A device or a pipe is its own draft.
const char *draftOf(const char *output);
void publish(const char *draft, const char *output);

void echoCommands(bool enabled);

// Returns the exit code. With `output`, what the command prints is collected there.
int runCommand(Strings command, Text *output);

// The path of a program, searched for as a shell would; NULL if there is none.
const char *findProgram(const char *name);

#endif
