// Compares results with a host reference. Every check exits with 1 when it fails.
#pragma once

#include <math.h>

#include "json_output.h"
#include "mismatches.h"
#include "test_data.h"

static inline size_t *checksPassed(void) {
    static size_t count = 0;
    return &count;
}

// Asks "is it close?" and never "is it far?": every comparison with NaN is false, so the usual
// `if (fabs(a - b) > eps) fail` lets NaN through.
__host__ __device__ static inline bool isClose(double expected, double got, double relative,
                                               double absolute) {
    if (expected == got)
        return true;
    return isfinite(expected) && isfinite(got) &&
           fabs(expected - got) <= absolute + relative * fabs(expected);
}

static inline void finishCheck(const Mismatches *wrong, const char *what, size_t n) {
    exitOnMismatches(wrong, what, n);
    *checksPassed() += n > 0;
}

// Each element may be off by absolute + relative * |expected|. Pass 0, 0 for an exact match.
static inline void checkFloats(const char *what, const float *expected, const float *got, size_t n,
                               double relative, double absolute) {
    Mismatches wrong = {};
    for (size_t i = 0; i < n; i++)
        if (!isClose(expected[i], got[i], relative, absolute))
            addMismatch(&wrong, i, expected[i], got[i], 9, isPoison(&got[i], sizeof *got));
    finishCheck(&wrong, what, n);
}

static inline void checkDoubles(const char *what, const double *expected, const double *got,
                                size_t n, double relative, double absolute) {
    Mismatches wrong = {};
    for (size_t i = 0; i < n; i++)
        if (!isClose(expected[i], got[i], relative, absolute))
            addMismatch(&wrong, i, expected[i], got[i], 17, isPoison(&got[i], sizeof *got));
    finishCheck(&wrong, what, n);
}

static inline void checkInts(const char *what, const int *expected, const int *got, size_t n) {
    Mismatches wrong = {};
    for (size_t i = 0; i < n; i++)
        if (expected[i] != got[i])
            addMismatch(&wrong, i, expected[i], got[i], 10, isPoison(&got[i], sizeof *got));
    finishCheck(&wrong, what, n);
}

static inline void checkUnsigneds(const char *what, const unsigned *expected, const unsigned *got,
                                  size_t n) {
    Mismatches wrong = {};
    for (size_t i = 0; i < n; i++)
        if (expected[i] != got[i])
            addMismatch(&wrong, i, expected[i], got[i], 10, isPoison(&got[i], sizeof *got));
    finishCheck(&wrong, what, n);
}

static inline void checkCounts(const char *what, const unsigned long long *expected,
                               const unsigned long long *got, size_t n) {
    Mismatches wrong = {};
    for (size_t i = 0; i < n; i++)
        if (expected[i] != got[i])
            addMismatch(&wrong, i, expected[i], got[i], 20, isPoison(&got[i], sizeof *got));
    finishCheck(&wrong, what, n);
}

// The textbook check. It allows one part in a million: a few roundings of a float.
static inline void checkResult(const float *hostRef, const float *gpuRef, size_t n) {
    checkFloats("checkResult", hostRef, gpuRef, n, 1e-6, 0);
    printf("Arrays match: %zu element%s.\n", n, n == 1 ? "" : "s");
}

static inline void checkValue(const char *what, double expected, double got, double relative,
                              double absolute) {
    if (!isClose(expected, got, relative, absolute))
        exitWith(PRIMER_FAILED, "wrong result: %s: expected %.17g, got %.17g", what, expected, got);
    *checksPassed() += 1;
}

// `claim` says what should hold, as in checkThat(sms > 0, "the device has an SM").
static inline void checkThat(bool holds, const char *claim) {
    if (!holds)
        exitWith(PRIMER_FAILED, "wrong result: it is not true that %s", claim);
    *checksPassed() += 1;
}

// For errors that a program provokes on purpose.
static inline void checkError(const char *what, cudaError_t expected, cudaError_t got) {
    if (got != expected)
        exitWith(PRIMER_FAILED, "wrong result: %s: expected %s, got %s", what,
                 cudaGetErrorName(expected), cudaGetErrorName(got));
    *checksPassed() += 1;
}

// Ends a lesson: `return reportVerified();`. A run that checked nothing has verified nothing.
static inline int reportVerified(void) {
    size_t count = *checksPassed();
    if (count == 0)
        exitWith(PRIMER_FAILED, "the program ended without checking any result");
    printf("Verified: %zu check%s passed.\n", count, count == 1 ? "" : "s");
    jsonOutput()->verified = true;
    return 0;
}
