// make_float4 and its relatives. Also valid C.
#ifndef CUEMU_VECTOR_FUNCTIONS_H
#define CUEMU_VECTOR_FUNCTIONS_H

#include "vector_types.h"

#define CUEMU_DEFINE_MAKER(type, parameters, ...)                                                  \
    static inline __attribute__((always_inline)) type make_##type parameters {                     \
        type vector = {__VA_ARGS__};                                                               \
        return vector;                                                                             \
    }

#define CUEMU_DEFINE_MAKERS(name, T)                                                               \
    CUEMU_DEFINE_MAKER(name##1, (T x), x)                                                          \
    CUEMU_DEFINE_MAKER(name##2, (T x, T y), x, y)                                                  \
    CUEMU_DEFINE_MAKER(name##3, (T x, T y, T z), x, y, z)                                          \
    CUEMU_DEFINE_MAKER(name##4, (T x, T y, T z, T w), x, y, z, w)

CUEMU_FOR_EACH_VECTOR_FAMILY(CUEMU_DEFINE_MAKERS)

#define CUEMU_DEFINE_WIDE_MAKER(name, T, bytes)                                                    \
    CUEMU_DEFINE_MAKER(name##4_##bytes##a, (T x, T y, T z, T w), x, y, z, w)

CUEMU_FOR_EACH_WIDE_FAMILY(CUEMU_DEFINE_WIDE_MAKER, 16)
CUEMU_FOR_EACH_WIDE_FAMILY(CUEMU_DEFINE_WIDE_MAKER, 32)

#endif
