// -fsanitize=bounds,alignment,shift-exponent: what only the compiler knows, since it needs the
// types. The structs are UndefinedBehaviorSanitizer's, the same in gcc and clang. Host code is left
// alone.
#include "checks/bad_address.h"
#include "hooks/hooks.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "support/settings.h"

typedef struct {
    const char *file;
    uint32_t line, column;
} SourcePosition;

typedef struct {
    uint16_t kind, info; // For an integer: twice the log2 of its bits, plus 1 if it is signed.
    char name[];
} TypeDescription;

typedef struct {
    SourcePosition position;
    const TypeDescription *arrayType, *indexType;
} BoundsCheck;

typedef struct {
    SourcePosition position;
    const TypeDescription *type;
    uint8_t alignmentLog2, use;
} TypeCheck;

typedef struct {
    SourcePosition position;
    const TypeDescription *valueType, *countType;
} ShiftCheck;

enum { USE_LOAD, USE_STORE };

static unsigned bitsOf(const TypeDescription *type) {
    return 1u << (type->info >> 1);
}

static int64_t valueOf(const TypeDescription *type, uintptr_t bits) {
    unsigned unusedBits = 64 - MIN(bitsOf(type), 64);
    return type->info & 1 ? (int64_t)(bits << unusedBits) >> unusedBits : (int64_t)bits;
}

void emuReport_out_of_bounds(const void *data, uintptr_t index, uintptr_t unused, Pc pc) {
    const BoundsCheck *check = data;
    (void)unused;
    if (runningThread() && emuSettings.checks)
        emuReportArrayIndex(runningThread(), valueOf(check->indexType, index),
                            check->arrayType->name, pc);
}

// Only a warning, since the value may go unused.
void emuReport_shift_out_of_bounds(const void *data, uintptr_t value, uintptr_t count, Pc pc) {
    const ShiftCheck *check = data;
    (void)value;
    const Running *by = runningThread();
    Diagnostic *diagnostic =
        by && emuSettings.checks ? emuDiagnose(by, KIND_WIDE_SHIFT, pc, 0, 0) : NULL;
    if (!diagnostic)
        return;
    diagnostic->severity = SEVERITY_WARNING;
    emuAppend(&diagnostic->title, "shift of a %u-bit value by %lld %s", bitsOf(check->valueType),
              (long long)valueOf(check->countType, count), emuInThread(by));
    emuAppend(
        &diagnostic->detail,
        "C leaves the result undefined: a GPU shifts every bit out, and a CPU wraps the count");
    emuAppend(&diagnostic->hint,
              "keep the count from 0 to %u. For a mask of n lanes, write `(1ull << n) - 1`.",
              bitsOf(check->valueType) - 1);
}

void emuReport_type_mismatch_v1(const void *data, uintptr_t address, uintptr_t unused, Pc pc) {
    const TypeCheck *check = data;
    (void)unused;
    // A GPU would lay out local variables differently.
    if (!runningThread() || isOnOwnStack(runningThread(), address))
        return;
    size_t alignment = (size_t)1 << check->alignmentLog2;
    size_t bytes = check->use == USE_LOAD || check->use == USE_STORE ? alignment : 0;
    emuFaultOnAlignment(
        &(Access){runningThread(), address, bytes, pc, check->use == USE_STORE, STYLE_PLAIN},
        alignment);
}

#define REPORT_HOOK(name)                                                                          \
    void __ubsan_handle_##name(const void *check, uintptr_t first, uintptr_t second) {             \
        emuReport_##name(check, first, second, CALLER());                                          \
    }
TYPE_REPORTS(REPORT_HOOK)
