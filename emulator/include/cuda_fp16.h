// half: 5 bits of exponent and 10 of fraction.
#ifndef CUEMU_CUDA_FP16_H
#define CUEMU_CUDA_FP16_H

// Programs test these to learn whether the types exist.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

typedef struct {
    unsigned short x;
} __half_raw;
typedef struct __attribute__((aligned(4))) {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
extern "C++" {
#include "cuemu/small_floats.h"

#define CUEMU_ONE __half
#define CUEMU_TWO __half2
#define CUEMU_WORD half
#define CUEMU_FRACTION_BITS 10
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define CUEMU_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define CUEMU_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define CUEMU_WITH_PAIR_OPERATORS
#endif
#include "cuemu/small_float_types.h"

#include "cuemu/small_float_functions.h"
}

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
