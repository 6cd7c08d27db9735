// Arithmetic whose result C leaves undefined, and on which a CPU and a GPU really differ. The
// compiler's checks come here before the operation. Host code is left alone.
#include "hooks/hooks.h"
#include "hooks/sanitizer.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/stop.h"

#include <math.h>

typedef struct {
    SourcePosition position;
    const TypeDescription *type, *otherType; // The second is a shift's count's, or a cast's target.
} Check;

// Only a warning, since the value may go unused.
void emuReport_shift_out_of_bounds(const void *data, uintptr_t value, uintptr_t count, Pc pc) {
    const Check *check = data;
    (void)value;
    const Running *by = runningThread();
    Diagnostic *diagnostic = by ? emuWarn(by, KIND_WIDE_SHIFT, pc) : NULL;
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "shift of a %u-bit value by %lld %s", bitsOf(check->type),
              (long long)valueOf(check->otherType, count), emuInThread(by));
    emuAppend(
        &diagnostic->detail,
        "C leaves the result undefined: a GPU shifts every bit out, and a CPU wraps the count");
    emuAppend(&diagnostic->hint,
              "keep the count from 0 to %u. For a mask of n lanes, write `(1ull << n) - 1`.",
              bitsOf(check->type) - 1);
}

// A GPU clamps to 32 or 64 bits, and a narrower type gets the low bits of that.
static uint64_t castOnGpu(double x, bool fromFloat, const TypeDescription *to) {
    unsigned bits = MAX(bitsOf(to), 32);
    uint64_t top = 1ULL << (bits - 1), most = isSigned(to) ? top - 1 : 2 * top - 1;
    double least = isSigned(to) ? -(double)top : 0;
    if (isnan(x))
        return fromFloat && bits == 32 ? 0 : top;
    return x >= (double)most ? most : (uint64_t)(int64_t)fmax(x, least);
}

// x86-64 converts to a signed integer, and gives the least one for what does not fit in that.
static uint64_t castOnCpu(double x, const TypeDescription *to) {
    unsigned bits = bitsOf(to) + !isSigned(to) > 32 ? 64 : 32;
    uint64_t top = 1ULL << (bits - 1);
    return fabs(x) < (double)top ? (uint64_t)(int64_t)x : -top;
}

static const char *numberText(const TypeDescription *type, uint64_t bits) {
    uint64_t ownBits = bits & UINT64_MAX >> (64 - bitsOf(type));
    return isSigned(type) ? emuPhrase("%lld", (long long)valueOf(type, bits))
                          : emuPhrase("%llu", (unsigned long long)ownBits);
}

static const char *castHint(double x, const TypeDescription *to) {
    if (isnan(x))
        return "find what makes the NaN, or test for it with isnan before the cast.";
    if (x < 0 && !isSigned(to))
        return "to clamp the value, use fmaxf(x, 0) before the cast. To wrap it around, cast to "
               "int first.";
    return "clamp the value with fminf and fmaxf before the cast, or use a wider type.";
}

// The emulator cannot change the value. Where that merely lands at the other end of the range, a
// test of the bounds still rejects it, so the program may be right.
void emuReport_float_cast_overflow(const void *data, uintptr_t bits, uintptr_t unused, Pc pc) {
    const Check *check = data;
    const TypeDescription *to = check->otherType;
    const Running *by = runningThread();
    (void)unused;
    if (!by || !emuSettings.checks || check->type->info > 64 || to->kind != 0 || bitsOf(to) > 64)
        return;
    union {
        uintptr_t bits;
        float single;
        double wide;
    } from = {bits};
    bool fromFloat = check->type->info == 32;
    double x = fromFloat ? from.single : from.wide;
    uint64_t onGpu = castOnGpu(x, fromFloat, to), onCpu = castOnCpu(x, to);
    if ((onGpu ^ onCpu) << (64 - bitsOf(to)) == 0)
        return;
    bool staysExtreme = !isnan(x) && isSigned(to) && bitsOf(to) >= 32;
    Diagnostic *diagnostic = staysExtreme ? emuWarn(by, KIND_CAST_OVERFLOW, pc)
                                          : emuDiagnose(by, KIND_CAST_OUT_OF_RANGE, pc, 0, 0);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "the cast of %g to %s is out of range %s", isnan(x) ? NAN : x,
              to->name, emuInThread(by));
    emuAppend(&diagnostic->detail, "C leaves the result undefined: a GPU gives %s, and a PC %s",
              numberText(to, onGpu), numberText(to, onCpu));
    emuAppend(&diagnostic->hint, "%s", castHint(x, to));
    tellDebugger();
}

void cuemuCutPower(double power) {
    const Running *by = runningThread();
    bool isWhole = power > 1 && power == floor(power);
    Diagnostic *diagnostic = by && isWhole ? emuWarn(by, KIND_CUT_POWER, CALLER()) : NULL;
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "the result of pow is cut down to an integer %s",
              emuInThread(by));
    emuAppend(&diagnostic->detail, "a GPU's pow is not exact, so %.0f may become %.0f there", power,
              power - 1);
    emuAppend(&diagnostic->hint, "write `1 << k` for a power of two, or round with llrint.");
}

// x86-64 would raise a signal next, and aarch64 would give a plausible 0.
void emuReport_divrem_overflow(const void *data, uintptr_t dividend, uintptr_t divisor, Pc pc) {
    const Running *by = runningThread();
    (void)data;
    (void)dividend;
    if (by && divisor == 0)
        emuStopAtDivisionByZero(by, pc);
}
