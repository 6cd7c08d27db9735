// What a program can ask the emulator. docs/counters.md explains the counters, docs/cost.md the
// cost.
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
    X(atomicConflicts, "")                                                                         \
    X(constantConflicts, "constant conflict")                                                      \
    X(asyncCopies, "asynchronous request")                                                         \
    X(matrixProducts, "tensor-core product")                                                       \
    X(instructions, "")                                                                            \
    X(dramSectors, "")                                                                             \
    X(cost, "")                                                                                    \
    X(memoryCost, "")                                                                              \
    X(conflictCost, "")                                                                            \
    X(atomicCost, "")                                                                              \
    X(arithmeticCost, "")                                                                          \
    X(divergenceCost, "")                                                                          \
    X(idleCost, "")

// The counters that add up to `cost`, which is a model's and is not a time.
#define CUEMU_BOUNDS(X)                                                                            \
    X(memoryCost, "memory traffic")                                                                \
    X(conflictCost, "bank conflicts")                                                              \
    X(atomicCost, "atomics")                                                                       \
    X(arithmeticCost, "arithmetic")                                                                \
    X(divergenceCost, "divergence")                                                                \
    X(idleCost, "too few threads")

#define CUEMU_COUNTER_MEMBER(name, noun) unsigned long long name;
typedef struct {
    CUEMU_COUNTERS(CUEMU_COUNTER_MEMBER)
} cuemuCounters;
#undef CUEMU_COUNTER_MEMBER

// Counts what the device does between the two calls. Both wait for the device first.
void cuemuCountersStart(void);
cuemuCounters cuemuCountersStop(void);

// The name of the largest part of the cost, such as "bank conflicts"; "nothing" if there is none.
const char *cuemuBound(const cuemuCounters *counters);

#ifdef __cplusplus
}
#endif

#endif
