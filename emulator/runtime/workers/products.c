// Tensor cores do not round as a loop of fmaf would, and NVIDIA does not say how they do. This is
// an H200's way: the exact products and C are lined up with the largest, each is cut off 25 bits
// below that one's leading place, and their sum is cut to a float, or rounded to a half.
#include "workers/products.h"

#include "cuemu/fragments.h"

#include <math.h>

enum { LONGEST_SIDE = 32, MOST_LINES = 32 + 8, BITS_KEPT = 25 };

// Two of these add up to more, or less, than any two true exponents do.
enum { EXPONENT_OF_ZERO = -1000, EXPONENT_OF_INFINITY = 5000 };

// A row of A, or a column of B.
typedef struct {
    double values[LONGEST_SIDE];
    int exponents[LONGEST_SIDE];
} Factors;

static double elementOf(const void *fragment, int index, cuemuFormat format) {
    switch (format) {
    case CUEMU_F16:
    case CUEMU_BF16:
        return cuemuWiden(format, ((const uint16_t *)fragment)[index]);
    case CUEMU_TF32: { // The bits that it has no room for are ignored, not rounded.
        union {
            uint32_t bits;
            float value;
        } cut = {((const uint32_t *)fragment)[index] & ~0x1fffu};
        return cut.value;
    }
    case CUEMU_F32:
        return ((const float *)fragment)[index];
    case CUEMU_F64:
        return ((const double *)fragment)[index];
    case CUEMU_S8:
        return ((const int8_t *)fragment)[index];
    case CUEMU_U8:
        return ((const uint8_t *)fragment)[index];
    default:
        return ((const int32_t *)fragment)[index];
    }
}

static int runOf(cuemuFormat format) {
    return format == CUEMU_S8 || format == CUEMU_U8      ? 4
           : format == CUEMU_F16 || format == CUEMU_BF16 ? 2
                                                         : 1;
}

typedef union {
    double value;
    uint64_t bits;
} Double;

static int exponentOf(double value, cuemuFormat format) {
    int exponent = (int)((Double){value}.bits >> 52 & 0x7ff) - 1023;
    if (value == 0 || exponent > 1023)
        return value == 0 ? EXPONENT_OF_ZERO : EXPONENT_OF_INFINITY;
    return MAX(exponent, format == CUEMU_F16 ? -14 : -126);
}

static double powerOfTwo(int exponent) {
    return (Double){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

static void setFactor(Factors *factors, int k, double value, cuemuFormat format) {
    factors->values[k] = value;
    factors->exponents[k] = exponentOf(value, format);
}

static double plainSum(const Factors *a, const Factors *b, int depth, double sum) {
    for (int k = 0; k < depth; k++)
        sum = fma(a->values[k], b->values[k], sum);
    return sum;
}

// With a constant depth, the compiler does several terms at a time.
ALWAYS_INLINE double alignedSum(const Factors *a, const Factors *b, int depth, double c, int top) {
    for (int k = 0; k < depth; k++)
        top = MAX(top, a->exponents[k] + b->exponents[k]);
    if (top > EXPONENT_OF_INFINITY / 2)
        return plainSum(a, b, depth, c);
    if (top < EXPONENT_OF_ZERO / 2)
        return 0;
    double scale = powerOfTwo(BITS_KEPT - top);
    int32_t sum = 0; // Each term is below 2^27.
    for (int k = 0; k < depth; k++)
        sum += (int32_t)(a->values[k] * b->values[k] * scale);
    return ((double)sum + (int32_t)(c * scale)) * powerOfTwo(top - BITS_KEPT);
}

static float cutToFloat(double value) {
    Double cut = {value};
    cut.bits &= ~0ULL << 29;
    if (fabs(value) < 0x1p-126)
        cut.value = trunc(value * 0x1p149) * 0x1p-149;
    return (float)cut.value;
}

static void setResult(cuemuProduct product, const Factors *a, const Factors *b,
                      const Fragments *lane, int index) {
    double c = elementOf(lane->c, index, product.c);
    if (product.d == CUEMU_F64) {
        ((double *)lane->d)[index] = plainSum(a, b, product.k, c);
    } else if (product.d == CUEMU_S32) {
        int64_t sum = (int64_t)plainSum(a, b, product.k, c);
        ((int32_t *)lane->d)[index] =
            (int32_t)(product.saturates ? MAX(INT32_MIN, MIN(sum, INT32_MAX)) : sum);
    } else {
        int top = exponentOf(c, product.c);
        double sum =
            product.k == 16 ? alignedSum(a, b, 16, c, top) : alignedSum(a, b, product.k, c, top);
        if (product.d == CUEMU_F16)
            ((uint16_t *)lane->d)[index] = (uint16_t)cuemuNarrow(CUEMU_F16, sum);
        else
            ((float *)lane->d)[index] = cutToFloat(sum);
    }
}

void emuMultiplyFragments(cuemuProduct product, const Fragments *const lanes[WARP_SIZE]) {
    static const uint64_t zeros[LONGEST_SIDE];
    Factors rows[MOST_LINES], *columns = rows + product.m;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        const void *a = lanes[lane] ? lanes[lane]->a : zeros,
                   *b = lanes[lane] ? lanes[lane]->b : zeros;
        for (int i = 0; i < product.m * product.k / WARP_SIZE; i++) {
            cuemuPlace at = cuemuPlaceInRows(lane, i, runOf(product.a), product.m);
            setFactor(&rows[at.row], at.column, elementOf(a, i, product.a), product.a);
        }
        for (int i = 0; i < product.k * product.n / WARP_SIZE; i++) {
            cuemuPlace at = cuemuPlaceInColumns(lane, i, runOf(product.b), product.k);
            setFactor(&columns[at.column], at.row, elementOf(b, i, product.b), product.b);
        }
    }
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        for (int i = 0; lanes[lane] && i < product.m * product.n / WARP_SIZE; i++) {
            cuemuPlace at = cuemuPlaceInRows(lane, i, 2, product.m);
            setResult(product, &rows[at.row], &columns[at.column], lanes[lane], i);
        }
    }
}
