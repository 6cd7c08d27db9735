// What CUEMU_COUNTERS=1 prints at exit.
#ifndef CUEMU_COUNTERS_PRINTING_H
#define CUEMU_COUNTERS_PRINTING_H

void emuPrintCounters(void);

#endif
