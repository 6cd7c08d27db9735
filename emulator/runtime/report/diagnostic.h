// Mistakes found in a program: one Diagnostic per kind and place, however often it happens.
#ifndef CUEMU_REPORT_DIAGNOSTIC_H
#define CUEMU_REPORT_DIAGNOSTIC_H

#include "model/block.h"
#include "support/settings.h"

// docs/diagnostics.md describes each kind.
#define DIAGNOSTIC_KINDS(X)                                                                        \
    X(OUT_OF_BOUNDS, "out-of-bounds")                                                              \
    X(MISALIGNED_ACCESS, "misaligned-access")                                                      \
    X(USE_AFTER_FREE, "use-after-free")                                                            \
    X(HOST_MEMORY_IN_KERNEL, "host-memory-in-kernel")                                              \
    X(ILLEGAL_ADDRESS, "illegal-address")                                                          \
    X(DEVICE_MEMORY_ON_HOST, "device-memory-on-host")                                              \
    X(WRONG_DIRECTION, "wrong-direction")                                                          \
    X(UNINITIALIZED_READ, "uninitialized-read")                                                    \
    X(SHARED_RACE, "shared-race")                                                                  \
    X(GLOBAL_RACE, "global-race")                                                                  \
    X(STREAM_RACE, "stream-race")                                                                  \
    X(DIVERGENT_BARRIER, "divergent-barrier")                                                      \
    X(DIVERGENT_WARP, "divergent-warp")                                                            \
    X(UNDEFINED_SHUFFLE, "undefined-shuffle")                                                      \
    X(WIDE_SHIFT, "wide-shift")                                                                    \
    X(CAST_OUT_OF_RANGE, "cast-out-of-range")                                                      \
    X(CAST_OVERFLOW, "cast-overflow")                                                              \
    X(CUT_POWER, "cut-power")                                                                      \
    X(DEVICE_PRINTF, "device-printf")                                                              \
    X(MADE_NAN, "made-nan")                                                                        \
    X(UNUSED_READ, "unused-read")                                                                  \
    X(WRONG_PITCH, "wrong-pitch")                                                                  \
    X(MEMSET_VALUE, "memset-value")                                                                \
    X(TIMED_START_UP, "timed-start-up")                                                            \
    X(EMULATED_TIME, "emulated-time")                                                              \
    X(DEADLOCK, "deadlock")                                                                        \
    X(ENDLESS_KERNEL, "endless-kernel")                                                            \
    X(MISSING_WAIT, "missing-wait")                                                                \
    X(LAUNCH_NEVER_WAITED, "launch-never-waited")                                                  \
    X(FAILED_LAUNCH, "failed-launch")                                                              \
    X(FAILED_CALL, "failed-call")                                                                  \
    X(ASSERTION, "assertion")                                                                      \
    X(TRAP, "trap")                                                                                \
    X(CRASH, "crash")                                                                              \
    X(UNSUPPORTED, "unsupported")                                                                  \
    X(SHORT_COPY, "short-copy")                                                                    \
    X(LEAK, "leak")                                                                                \
    X(CLOCK_WITHOUT_WAIT, "clock-without-wait")                                                    \
    X(CHECKS_LIMITED, "checks-limited")

#define KIND_ENUMERATOR(name, text) KIND_##name,
typedef enum { DIAGNOSTIC_KINDS(KIND_ENUMERATOR) } DiagnosticKind;
#undef KIND_ENUMERATOR

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef enum {
    STATE_PENDING, // Collecting threads until the kernel ends.
    STATE_HELD,    // CUDA returns an error code for it; report/failures.h decides its fate.
    STATE_DROPPED,
    STATE_PRINTED
} DiagnosticState;

typedef struct Diagnostic {
    DiagnosticKind kind;
    Severity severity;
    DiagnosticState state;
    Location where, other; // `other` is the second line of a race, or unknown.
    Location shownAt;      // `where`, unless a better line was found for the message.
    Text title, detail, hint;
    Text printed;

    int rank;            // A fuller account of the same line replaces one of lower rank.
    const void *about;   // The buffer concerned, or null.
    const bool *excused; // If this is set and true when the kernel ends, it was no mistake.
    bool ignored;        // Held, and the program has not looked at the error code.
    bool debuggerKnows;
    bool crossesWarps, isVolatile; // Of a race: whether any of its pairs does, or is.

    uint64_t threads, countedBlock;
    uint32_t countedLanes[MAX_WARPS];
} Diagnostic;

// The diagnostic of this kind for the lines of pc and otherPc (which may be 0). It is new if its
// title is empty.
Diagnostic *emuDiagnosticAt(const Running *by, DiagnosticKind kind, Pc pc, Pc otherPc);

// The same, counting the running thread. Null unless the caller should now write its texts.
Diagnostic *emuDiagnose(const Running *by, DiagnosticKind kind, Pc pc, Pc otherPc, int rank);

// The same for a warning, and null with the checks off. Once printed, it no longer makes a screened
// launch run again.
Diagnostic *emuWarn(const Running *by, DiagnosticKind kind, Pc pc);

// Prints the pending diagnostics, or the held ones whose error code nobody looked at.
void emuFlushDiagnostics(void);
void emuPrintIgnoredFailures(void);
void emuPrintDiagnostic(Diagnostic *diagnostic);

// Under CUEMU_DEBUG=1, a new error is passed to cuemuMistake while its thread is still at the
// place. That function does nothing: it is there to put a breakpoint on.
void cuemuMistake(const char *message);
void emuShowNewErrors(void);

ALWAYS_INLINE void tellDebugger(void) {
    if (UNLIKELY(emuSettings.debug))
        emuShowNewErrors();
}

typedef LIST(Diagnostic *) Diagnostics;
extern Diagnostics emuDiagnostics;                            // In the order found.
extern void (*emuOnDiagnostic)(const Diagnostic *diagnostic); // As each is printed.
extern size_t emuErrorCount;                                  // Of those printed.

// Whether it ended a kernel, as opposed to failing a call or a launch.
static inline bool isKernelFault(const Diagnostic *failure) {
    return failure->kind != KIND_FAILED_CALL && failure->kind != KIND_FAILED_LAUNCH;
}

const char *emuKindName(DiagnosticKind kind);
const char *emuSeverityName(Severity severity);

#endif
