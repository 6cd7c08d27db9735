// What a program can ask the emulator. docs/counters.md explains the model behind the counters.
#ifndef CUEMU_H
#define CUEMU_H

#ifdef __cplusplus
extern "C" {
#endif

// A new counter is a line here, and a line in runtime/counters/replay.c that counts it. One with a
// noun is printed as "3 barriers". Add it at the end, since programs may list the members in order.
#define CUEMU_COUNTERS(X)                                                                          \
    X(launches, "")                                                                                \
    X(threads, "")                                                                                 \
    X(globalRequests, "")                                                                          \
    X(globalSectors, "")                                                                           \
    X(sharedRequests, "")                                                                          \
    X(bankConflicts, "")                                                                           \
    X(branches, "")                                                                                \
    X(divergentBranches, "")                                                                       \
    X(atomics, "atomic")                                                                           \
    X(barriers, "barrier")                                                                         \
    X(pagesOnDemand, "")                                                                           \
    X(pagesPrefetched, "")                                                                         \
    X(sharedAtomics, "")                                                                           \
    X(atomicConflicts, "")

#define CUEMU_COUNTER_MEMBER(name, noun) unsigned long long name;
typedef struct {
    CUEMU_COUNTERS(CUEMU_COUNTER_MEMBER)
} cuemuCounters;
#undef CUEMU_COUNTER_MEMBER

// Counts what the device does between the two calls. Both wait for the device first.
void cuemuCountersStart(void);
cuemuCounters cuemuCountersStop(void);

#ifdef __cplusplus
}
#endif

#endif
