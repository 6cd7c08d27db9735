// What a program can ask the emulator. docs/counters.md explains the model behind the counters.
#ifndef CUEMU_H
#define CUEMU_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    unsigned long long launches, threads;
    unsigned long long globalRequests, globalSectors;
    unsigned long long sharedRequests, bankConflicts;
    unsigned long long branches, divergentBranches;
    unsigned long long atomics, barriers;
    unsigned long long pagesOnDemand, pagesPrefetched;
    unsigned long long sharedAtomics, atomicConflicts;
} cuemuCounters;

// Counts what the device does between the two calls. Both wait for the device first.
void cuemuCountersStart(void);
cuemuCounters cuemuCountersStop(void);

#ifdef __cplusplus
}
#endif

#endif
