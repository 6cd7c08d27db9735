// Complex numbers as float2 and double2. Also valid C.
#ifndef CUEMU_CUCOMPLEX_H
#define CUEMU_CUCOMPLEX_H

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define CUEMU_DEFINE_COMPLEX(Complex, T, f)                                                        \
    static inline Complex make_##Complex(T real, T imaginary) {                                    \
        Complex z = {real, imaginary};                                                             \
        return z;                                                                                  \
    }                                                                                              \
    static inline T cuCreal##f(Complex z) {                                                        \
        return z.x;                                                                                \
    }                                                                                              \
    static inline T cuCimag##f(Complex z) {                                                        \
        return z.y;                                                                                \
    }                                                                                              \
    static inline T cuCabs##f(Complex z) {                                                         \
        return hypot##f(z.x, z.y);                                                                 \
    }                                                                                              \
    static inline Complex cuConj##f(Complex z) {                                                   \
        return make_##Complex(z.x, -z.y);                                                          \
    }                                                                                              \
    static inline Complex cuCadd##f(Complex a, Complex b) {                                        \
        return make_##Complex(a.x + b.x, a.y + b.y);                                               \
    }                                                                                              \
    static inline Complex cuCsub##f(Complex a, Complex b) {                                        \
        return make_##Complex(a.x - b.x, a.y - b.y);                                               \
    }                                                                                              \
    static inline Complex cuCmul##f(Complex a, Complex b) {                                        \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                       \
    }                                                                                              \
    static inline Complex cuCfma##f(Complex a, Complex b, Complex c) {                             \
        return cuCadd##f(cuCmul##f(a, b), c);                                                      \
    }                                                                                              \
    /* Dividing by the length twice avoids its square, which could overflow. */                    \
    static inline Complex cuCdiv##f(Complex a, Complex b) {                                        \
        T length = cuCabs##f(b);                                                                   \
        Complex turned = cuCmul##f(a, make_##Complex(b.x / length, -b.y / length));                \
        return make_##Complex(turned.x / length, turned.y / length);                               \
    }
CUEMU_DEFINE_COMPLEX(cuFloatComplex, float, f)
CUEMU_DEFINE_COMPLEX(cuDoubleComplex, double, )

#define make_cuComplex make_cuFloatComplex

static inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
    return make_cuDoubleComplex(z.x, z.y);
}
static inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
