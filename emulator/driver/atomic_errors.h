// Puts the host compiler's complaint about a call of an atomic function into CUDA's terms.
#ifndef CUEMU_DRIVER_ATOMIC_ERRORS_H
#define CUEMU_DRIVER_ATOMIC_ERRORS_H

#include "support/messages.h"

// `notes` are the lines that follow the error. Prints nothing and returns false for any other
// error.
bool explainAtomicError(Place place, const char *error, const char *notes);

#endif
