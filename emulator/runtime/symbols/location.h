// From an address to a line of the user's source.
#ifndef CUEMU_SYMBOLS_LOCATION_H
#define CUEMU_SYMBOLS_LOCATION_H

#include "support/text.h"

typedef struct {
    const char *file; // For messages; null if the place is unknown.
    const char *path;
    int line, column;
} Location;

// The innermost line at this address that is neither in cuemu's headers nor in the system's.
Location emuLocate(Pc pc);

// The same for a call still in progress: if pc lies in a library function, one of its callers.
Location emuLocateCaller(Pc pc);

// The user's lines in the calls now in progress, innermost first. Returns how many were stored.
size_t emuCallChain(Location *chain, size_t capacity);

// The address of the innermost of those calls, or 0.
Pc emuUserCaller(void);

Location emuLocationOf(const char *file, int line);
bool emuSameLine(Location a, Location b);

// "add.cu:7", as a phrase.
const char *emuPlace(Location location);

// Appends the line's text; false if the file cannot be read.
bool emuAppendSourceLine(Text *text, Location location);

#endif
