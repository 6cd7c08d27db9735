// The only place that knows whether kernels run on a GPU or on the cuemu emulator.
#pragma once

#if defined(__CUEMU__) && !defined(__CUEMU_FAST__) // --fast counts nothing.
#define HAS_MODEL_COUNTS
#include <cuemu.h>
#endif

static inline bool onEmulator(void) {
#ifdef __CUEMU__
    return true;
#else
    return false;
#endif
}

// What the emulator's model of a GPU counted. A real GPU leaves all of it zero.
typedef struct {
    double globalRequests, globalSectors, sharedRequests, bankConflicts;
    double branches, divergentBranches, atomics, sharedAtomics, atomicConflicts, barriers;
    double launches, pagesOnDemand, pagesPrefetched;
    double cost;       // one figure for all of it, which is not a time
    const char *bound; // what most of that is due to
} ModelCounts;

static inline bool hasModelCounts(void) {
#ifdef HAS_MODEL_COUNTS
    return true;
#else
    return false;
#endif
}

static inline void startModelCounts(void) {
#ifdef HAS_MODEL_COUNTS
    cuemuCountersStart();
#endif
}

static inline ModelCounts stopModelCounts(void) {
    ModelCounts counts = {};
#ifdef HAS_MODEL_COUNTS
    cuemuCounters counted = cuemuCountersStop();
    counts.globalRequests = (double)counted.globalRequests;
    counts.globalSectors = (double)counted.globalSectors;
    counts.sharedRequests = (double)counted.sharedRequests;
    counts.bankConflicts = (double)counted.bankConflicts;
    counts.branches = (double)counted.branches;
    counts.divergentBranches = (double)counted.divergentBranches;
    counts.atomics = (double)counted.atomics;
    counts.sharedAtomics = (double)counted.sharedAtomics;
    counts.atomicConflicts = (double)counted.atomicConflicts;
    counts.barriers = (double)counted.barriers;
    counts.launches = (double)counted.launches;
    counts.pagesOnDemand = (double)counted.pagesOnDemand;
    counts.pagesPrefetched = (double)counted.pagesPrefetched;
    counts.cost = (double)counted.cost;
    counts.bound = cuemuBound(&counted);
#endif
    return counts;
}
