// bfloat16: a float's 8 bits of exponent, and 7 of fraction.
#ifndef CUEMU_CUDA_BF16_H
#define CUEMU_CUDA_BF16_H

// Programs test these to learn whether the types exist.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct {
    unsigned short x;
} __nv_bfloat16_raw;
typedef struct __attribute__((aligned(4))) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
extern "C++" {
#include "cuemu/small_floats.h"

#define CUEMU_ONE __nv_bfloat16
#define CUEMU_TWO __nv_bfloat162
#define CUEMU_WORD bfloat16
#define CUEMU_FRACTION_BITS 7
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define CUEMU_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define CUEMU_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define CUEMU_WITH_PAIR_OPERATORS
#endif
#include "cuemu/small_float_types.h"

#include "cuemu/small_float_functions.h"
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
