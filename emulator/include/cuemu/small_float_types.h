// One 16-bit type, its pair, and their conversions. cuda_fp16.h and cuda_bf16.h each include this
// with their own names: programs declare `struct __half;`, so it cannot be an alias of a template.
// Arguments are passed by value, which makes a pair one load, as on a GPU.
//
//   CUEMU_ONE, CUEMU_TWO   the types, such as __half and __half2
//   CUEMU_WORD             what functions call the first, as in __float2half
//   CUEMU_FRACTION_BITS
#define CUEMU_NAME(before, after) CUEMU_PASTE(before, CUEMU_WORD, after)
#define CUEMU_RAW(Type) CUEMU_PASTE(Type, _raw, )

struct CUEMU_ONE {
    using Format = cuemu::SmallFloat<CUEMU_FRACTION_BITS>;
    unsigned short __x;

    CUEMU_ONE() = default;
    CUEMU_INLINE constexpr CUEMU_ONE(CUEMU_RAW(CUEMU_ONE) raw) : __x(raw.x) {}
    CUEMU_INLINE CUEMU_ONE &operator=(CUEMU_RAW(CUEMU_ONE) raw) {
        __x = raw.x;
        return *this;
    }
    CUEMU_INLINE void operator=(CUEMU_RAW(CUEMU_ONE) raw) volatile {
        __x = raw.x;
    }
    CUEMU_INLINE operator CUEMU_RAW(CUEMU_ONE)() const {
        return {__x};
    }
    CUEMU_INLINE operator CUEMU_RAW(CUEMU_ONE)() const volatile {
        return {__x};
    }

#ifdef CUEMU_WITH_CONVERSIONS
    template <class Other, class From = typename Other::Format>
    CUEMU_INLINE explicit CUEMU_ONE(Other other) : CUEMU_ONE(From::toFloat(other.__x)) {}

#define CUEMU_FROM(T)                                                                              \
    CUEMU_INLINE CUEMU_ONE(T value) : __x(Format::round(cuemu::forRounding(value), cuemu_rn)) {}
#define CUEMU_TO(T)                                                                                \
    CUEMU_INLINE operator T() const {                                                              \
        return cuemu::saturate<T>(truncf(Format::toFloat(__x)));                                   \
    }
#define CUEMU_BOTH_WAYS(T) CUEMU_FROM(T) CUEMU_TO(T) CUEMU_FROM(unsigned T) CUEMU_TO(unsigned T)
    CUEMU_FROM(float)
    CUEMU_FROM(double)
    CUEMU_BOTH_WAYS(short)
    CUEMU_BOTH_WAYS(int)
    CUEMU_BOTH_WAYS(long)
    CUEMU_BOTH_WAYS(long long)
    CUEMU_TO(char)
    CUEMU_TO(signed char)
    CUEMU_TO(unsigned char)
#undef CUEMU_FROM
#undef CUEMU_TO
#undef CUEMU_BOTH_WAYS

    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    CUEMU_INLINE CUEMU_ONE &operator=(T value) {
        __x = Format::round(cuemu::forRounding(value), cuemu_rn);
        return *this;
    }
    CUEMU_INLINE operator float() const {
        return Format::toFloat(__x);
    }
    CUEMU_INLINE constexpr operator bool() const {
        return __x & ~Format::sign;
    }
#endif
};

struct alignas(4) CUEMU_TWO {
    CUEMU_ONE x, y;

    CUEMU_TWO() = default;
    CUEMU_INLINE constexpr CUEMU_TWO(CUEMU_ONE low, CUEMU_ONE high) : x(low), y(high) {}
    CUEMU_INLINE constexpr CUEMU_TWO(CUEMU_RAW(CUEMU_TWO) raw)
        : x(CUEMU_RAW(CUEMU_ONE){raw.x}), y(CUEMU_RAW(CUEMU_ONE){raw.y}) {}
    CUEMU_INLINE operator CUEMU_RAW(CUEMU_TWO)() const {
        return {x.__x, y.__x};
    }
};

// ---- Bits ----

CUEMU_INLINE CUEMU_ONE CUEMU_NAME(__ushort_as_, )(unsigned short bits) {
    return CUEMU_RAW(CUEMU_ONE){bits};
}
CUEMU_INLINE CUEMU_ONE CUEMU_NAME(__short_as_, )(short bits) {
    return CUEMU_RAW(CUEMU_ONE){(unsigned short)bits};
}
CUEMU_INLINE unsigned short CUEMU_NAME(__, _as_ushort)(CUEMU_ONE a) {
    return a.__x;
}
CUEMU_INLINE short CUEMU_NAME(__, _as_short)(CUEMU_ONE a) {
    return short(a.__x);
}

// ---- Numbers ----

#define CUEMU_WIDE(a) CUEMU_ONE::Format::toFloat((a).__x)
#define CUEMU_NARROW(value, mode)                                                                  \
    CUEMU_ONE(CUEMU_RAW(CUEMU_ONE){CUEMU_ONE::Format::round(value, cuemu_##mode)})

#define CUEMU_CONVERT_FROM(name, T, suffix, mode)                                                  \
    CUEMU_INLINE CUEMU_ONE CUEMU_NAME(__##name##2, suffix)(T value) {                              \
        return CUEMU_NARROW(cuemu::forRounding(value), mode);                                      \
    }
#define CUEMU_CONVERT_TO(name, T, mode, toWhole)                                                   \
    template <class Integer = T> CUEMU_INLINE T CUEMU_NAME(__, 2##name##_##mode)(CUEMU_ONE a) {    \
        return cuemu::saturate<Integer>(toWhole(CUEMU_WIDE(a)));                                   \
    }
#define CUEMU_CONVERT_INTEGER(name, T, mode, toWhole)                                              \
    CUEMU_CONVERT_FROM(name, T, _##mode, mode)                                                     \
    CUEMU_CONVERT_FROM(u##name, unsigned T, _##mode, mode)                                         \
    CUEMU_CONVERT_TO(name, T, mode, toWhole)                                                       \
    CUEMU_CONVERT_TO(u##name, unsigned T, mode, toWhole)
#define CUEMU_CONVERT_ALL(mode, toWhole)                                                           \
    CUEMU_CONVERT_FROM(float, float, _##mode, mode)                                                \
    CUEMU_CONVERT_INTEGER(short, short, mode, toWhole)                                             \
    CUEMU_CONVERT_INTEGER(int, int, mode, toWhole)                                                 \
    CUEMU_CONVERT_INTEGER(ll, long long, mode, toWhole)

CUEMU_CONVERT_ALL(rn, rintf)
CUEMU_CONVERT_ALL(rz, truncf)
CUEMU_CONVERT_ALL(ru, ceilf)
CUEMU_CONVERT_ALL(rd, floorf)
CUEMU_CONVERT_FROM(float, float, , rn)
CUEMU_CONVERT_FROM(double, double, , rn)
CUEMU_CONVERT_TO(char, signed char, rz, truncf)
CUEMU_CONVERT_TO(uchar, unsigned char, rz, truncf)

CUEMU_INLINE float CUEMU_NAME(__, 2float)(CUEMU_ONE a) {
    return CUEMU_WIDE(a);
}

// ---- Pairs ----

#define CUEMU_DEFINE(Result, name, parameters, ...)                                                \
    CUEMU_INLINE Result name parameters {                                                          \
        return __VA_ARGS__;                                                                        \
    }
#define CUEMU_PAIR(name, parameters, ...) CUEMU_DEFINE(CUEMU_TWO, name, parameters, {__VA_ARGS__})

CUEMU_PAIR(CUEMU_NAME(make_, 2), (CUEMU_ONE x, CUEMU_ONE y), x, y)
CUEMU_PAIR(CUEMU_NAME(__halves2, 2), (CUEMU_ONE x, CUEMU_ONE y), x, y)
CUEMU_PAIR(CUEMU_PASTE(CUEMU_NAME(__, 2), CUEMU_WORD, 2), (CUEMU_ONE a), a, a)
CUEMU_PAIR(CUEMU_NAME(__float2, 2_rn), (float a), CUEMU_NARROW(a, rn), CUEMU_NARROW(a, rn))
CUEMU_PAIR(CUEMU_NAME(__floats2, 2_rn), (float x, float y), CUEMU_NARROW(x, rn),
           CUEMU_NARROW(y, rn))
CUEMU_PAIR(CUEMU_NAME(__float22, 2_rn), (float2 a), CUEMU_NARROW(a.x, rn), CUEMU_NARROW(a.y, rn))
CUEMU_PAIR(CUEMU_NAME(__low2, 2), (CUEMU_TWO a), a.x, a.x)
CUEMU_PAIR(CUEMU_NAME(__high2, 2), (CUEMU_TWO a), a.y, a.y)
CUEMU_PAIR(CUEMU_NAME(__lows2, 2), (CUEMU_TWO a, CUEMU_TWO b), a.x, b.x)
CUEMU_PAIR(CUEMU_NAME(__highs2, 2), (CUEMU_TWO a, CUEMU_TWO b), a.y, b.y)
CUEMU_PAIR(__lowhigh2highlow, (CUEMU_TWO a), a.y, a.x)
CUEMU_DEFINE(CUEMU_ONE, CUEMU_NAME(__low2, ), (CUEMU_TWO a), a.x)
CUEMU_DEFINE(CUEMU_ONE, CUEMU_NAME(__high2, ), (CUEMU_TWO a), a.y)
CUEMU_DEFINE(float, __low2float, (CUEMU_TWO a), CUEMU_WIDE(a.x))
CUEMU_DEFINE(float, __high2float, (CUEMU_TWO a), CUEMU_WIDE(a.y))
CUEMU_DEFINE(float2, CUEMU_NAME(__, 22float2), (CUEMU_TWO a), {CUEMU_WIDE(a.x), CUEMU_WIDE(a.y)})
