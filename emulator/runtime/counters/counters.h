// The model's counts, kept for the whole run, for each kernel and for each line.
#ifndef CUEMU_COUNTERS_COUNTERS_H
#define CUEMU_COUNTERS_COUNTERS_H

#include "cuemu.h"
#include "threads/run.h"

#define COUNTER_FIELDS(X)                                                                          \
    X(launches)                                                                                    \
    X(threads)                                                                                     \
    X(globalRequests)                                                                              \
    X(globalSectors)                                                                               \
    X(sharedRequests)                                                                              \
    X(bankConflicts)                                                                               \
    X(branches)                                                                                    \
    X(divergentBranches)                                                                           \
    X(atomics)                                                                                     \
    X(barriers)                                                                                    \
    X(pagesOnDemand)                                                                               \
    X(pagesPrefetched)                                                                             \
    X(sharedAtomics)                                                                               \
    X(atomicConflicts)

extern cuemuCounters emuTotals;

typedef struct {
    unsigned long long toDevice, bytesToDevice, toHost, bytesToHost, bytesFromKernels;
} CopyTotals;
extern CopyTotals emuCopies;

#define TALLY_KERNEL(kernel, field, amount)                                                        \
    do {                                                                                           \
        unsigned long long kernelAmount = (amount);                                                \
        emuTotals.field += kernelAmount;                                                           \
        (kernel)->counters.field += kernelAmount;                                                  \
    } while (0)

#define TALLY_LINE(line, field, amount)                                                            \
    do {                                                                                           \
        unsigned long long lineAmount = (amount);                                                  \
        (line)->counters.field += lineAmount;                                                      \
        TALLY_KERNEL(emuRun.launch->kernel, field, lineAmount);                                    \
    } while (0)

bool emuIsCounting(void);

// The running kernel's line at this address.
Line *emuLineAt(Pc pc);
void emuSortLines(Kernel *kernel);

void emuPrintCounters(void);

#endif
