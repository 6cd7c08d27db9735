// CUDA's vector types, with the sizes and alignments that they have on a GPU. Also valid C.
#ifndef CUEMU_VECTOR_TYPES_H
#define CUEMU_VECTOR_TYPES_H

// Calls X(name, element type) for each family, such as float for float1 to float4.
#define CUEMU_FOR_EACH_VECTOR_FAMILY(X)                                                            \
    X(char, signed char)                                                                           \
    X(uchar, unsigned char)                                                                        \
    X(short, short)                                                                                \
    X(ushort, unsigned short)                                                                      \
    X(int, int)                                                                                    \
    X(uint, unsigned int)                                                                          \
    X(long, long)                                                                                  \
    X(ulong, unsigned long)                                                                        \
    X(longlong, long long)                                                                         \
    X(ulonglong, unsigned long long)                                                               \
    X(float, float)                                                                                \
    X(double, double)

// Two and four elements are aligned to their size, up to 16 bytes, so that one load fetches them.
#define CUEMU_DEFINE_VECTORS(name, T)                                                              \
    typedef struct name##1 {                                                                       \
        T x;                                                                                       \
    }                                                                                              \
    name##1;                                                                                       \
    typedef struct __attribute__((aligned(2 * sizeof(T)))) name##2 {                               \
        T x, y;                                                                                    \
    }                                                                                              \
    name##2;                                                                                       \
    typedef struct name##3 {                                                                       \
        T x, y, z;                                                                                 \
    }                                                                                              \
    name##3;                                                                                       \
    typedef struct __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4 {          \
        T x, y, z, w;                                                                              \
    }                                                                                              \
    name##4;

CUEMU_FOR_EACH_VECTOR_FAMILY(CUEMU_DEFINE_VECTORS)

// CUDA 13 spells out the alignment of four 8-byte elements, as in double4_16a and double4_32a.
#define CUEMU_FOR_EACH_WIDE_FAMILY(X, bytes)                                                       \
    X(long, long, bytes)                                                                           \
    X(ulong, unsigned long, bytes)                                                                 \
    X(longlong, long long, bytes)                                                                  \
    X(ulonglong, unsigned long long, bytes)                                                        \
    X(double, double, bytes)

#define CUEMU_DEFINE_WIDE_VECTOR(name, T, bytes)                                                   \
    typedef struct __attribute__((aligned(bytes))) name##4_##bytes##a {                            \
        T x, y, z, w;                                                                              \
    }                                                                                              \
    name##4_##bytes##a;

CUEMU_FOR_EACH_WIDE_FAMILY(CUEMU_DEFINE_WIDE_VECTOR, 16)
CUEMU_FOR_EACH_WIDE_FAMILY(CUEMU_DEFINE_WIDE_VECTOR, 32)

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned int vx = 1, unsigned int vy = 1, unsigned int vz = 1)
        : x(vx), y(vy), z(vz) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const {
        return uint3{x, y, z};
    }
#endif
} dim3;

#endif
