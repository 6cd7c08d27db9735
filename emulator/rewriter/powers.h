// A power that device code cuts down to an integer tells the runtime.
#ifndef CUEMU_REWRITER_POWERS_H
#define CUEMU_REWRITER_POWERS_H

#include "rewriter/outline.h"

void watchPowers(const Declaration *function);

#endif
