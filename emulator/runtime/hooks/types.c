// -fsanitize=bounds,alignment: the bad accesses that only the compiler sees, since it knows the
// types. Host code is left alone.
#include "checks/bad_address.h"
#include "hooks/hooks.h"
#include "hooks/sanitizer.h"
#include "report/diagnostic.h"

typedef struct {
    SourcePosition position;
    const TypeDescription *arrayType, *indexType;
} BoundsCheck;

typedef struct {
    SourcePosition position;
    const TypeDescription *type;
    uint8_t alignmentLog2, use;
} TypeCheck;

enum { USE_LOAD, USE_STORE };

void emuReport_out_of_bounds(const void *data, uintptr_t index, uintptr_t unused, Pc pc) {
    const BoundsCheck *check = data;
    (void)unused;
    if (runningThread() && emuSettings.checks)
        emuReportArrayIndex(runningThread(), valueOf(check->indexType, index),
                            check->arrayType->name, pc);
    tellDebugger();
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
