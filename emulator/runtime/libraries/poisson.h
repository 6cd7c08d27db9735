// The Poisson numbers of cuRAND's host API.
#ifndef CUEMU_LIBRARIES_POISSON_H
#define CUEMU_LIBRARIES_POISSON_H

#include <stddef.h>

// From this mean on, cuRAND rounds normal numbers instead.
enum { POISSON_TABLE_LIMIT = 2000 };

// Replaces each random word with a count of events. The mean is positive and under the limit.
void emuWordsToPoisson(unsigned *words, size_t count, double mean);

#endif
