// Memory has no types here, so NaN is known by its bits: those that an invalid operation gives. The
// poison of unwritten memory has others, and is reported as what it is.
#include "checks/nan.h"

#include "report/diagnostic.h"
#include "report/phrases.h"

#include <fenv.h>

bool emuWatchingForNan;

static struct {
    bool traps, wasGiven;
    Access store;
    const Buffer *storedIn; // Null once it has been looked at.
    Position storer, maker;
    Location madeAt; // The running block's first invalid operation, if it was trapped.
} watch;

void emuForgetInvalidResults(void) {
    if (fetestexcept(FE_INVALID | FE_OVERFLOW))
        feclearexcept(FE_INVALID | FE_OVERFLOW);
}

bool emuHadInvalidResult(void) {
    return fetestexcept(FE_INVALID);
}

// Few other processors can trap.
static void trapInvalidResults(bool on) {
#ifdef __x86_64__
    unsigned control = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(on ? control & ~MASK_OF_INVALID : control | MASK_OF_INVALID);
#else
    (void)on;
#endif
}

// Its address, or 0.
static uintptr_t findNan(uintptr_t address, size_t bytes) {
    for (uintptr_t at = roundUp(address, 4); at + 4 <= address + bytes; at += 4) {
        uint32_t magnitude = *(const uint32_t *)at & INT32_MAX;
        if (magnitude == 0x7fc00000)
            return at;
        if (magnitude == 0x7ff80000 && at % 8 && at > address && !((const uint32_t *)at)[-1])
            return at - 4;
    }
    return 0;
}

bool emuChangesHoldNan(const Undo *undo) {
    for (size_t i = 0; i < undo->saved.count; i++)
        if (findNan(addressOf(undo->saved.items[i]), bytesOf(undo->saved.items[i])))
            return true;
    return false;
}

void emuWatchForNan(Kernel *kernel, bool isExpected) {
    emuWatchingForNan = !kernel->storedNan;
    watch.traps = isExpected;
    watch.wasGiven = false;
    watch.storedIn = NULL;
}

void emuStopWatchingForNan(void) {
    emuWatchingForNan = watch.traps = false;
    trapInvalidResults(false);
}

void emuNanBlockResumes(void) {
    watch.madeAt.file = NULL;
    if (watch.traps)
        trapInvalidResults(true);
}

void emuNoteInvalidResult(const Running *by, Pc pc) {
    watch.madeAt = emuLocateCaller(pc);
    watch.maker = by->position;
}

static void warn(const Running *by, uintptr_t address) {
    Running culprit = *by;
    culprit.position = watch.madeAt.file ? watch.maker : watch.storer;
    Diagnostic *diagnostic = emuWarn(&culprit, KIND_MADE_NAN, watch.store.pc);
    if (!diagnostic)
        return;
    diagnostic->shownAt = watch.madeAt;
    diagnostic->other = diagnostic->where;
    watch.store.address = address;
    emuAppend(&diagnostic->title, "NaN is made out of numbers %s", emuInThread(&culprit));
    emuAppend(&diagnostic->detail, "at %s it is stored in %s", emuPlace(diagnostic->where),
              emuElementInFull(watch.storedIn, &watch.store));
    emuAppend(&diagnostic->hint, "%s",
              fetestexcept(FE_OVERFLOW)
                  ? "a result overflowed to infinity first, as expf does above 88. In a softmax, "
                    "subtract the row's largest value before expf."
                  : "look for 0 / 0, infinity - infinity, 0 * infinity, or the root or logarithm "
                    "of a negative number.");
}

void emuLookAtLatestStore(const Running *by) {
    uintptr_t nan = watch.storedIn ? findNan(watch.store.address, watch.store.bytes) : 0;
    if (nan && emuHadInvalidResult()) {
        by->launch->kernel->storedNan = true;
        emuStopWatchingForNan();
        if (!watch.wasGiven)
            warn(by, nan);
    }
    watch.storedIn = NULL;
}

void emuNoteAccessForNan(const Buffer *buffer, const Access *access) {
    bool reads = !access->writes || access->style == STYLE_ATOMIC;
    bool readsNan = reads && findNan(access->address, access->bytes);
    if (access->writes || readsNan)
        emuLookAtLatestStore(access->by);
    watch.wasGiven |= readsNan; // Comparing it raises the flag too.
    if (access->writes) {
        watch.store = *access;
        watch.storedIn = buffer;
        watch.storer = access->by->position;
    }
}
