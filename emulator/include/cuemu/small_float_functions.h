// Arithmetic, comparisons, shuffles and atomics for the type that small_float_types.h has just
// defined. Each function of a pair is that of its two halves. It ends by forgetting the names.

#define CUEMU_UNARY(name, pairName, ...)                                                           \
    CUEMU_DEFINE(CUEMU_ONE, name, (CUEMU_ONE a), __VA_ARGS__)                                      \
    CUEMU_PAIR(pairName, (CUEMU_TWO a), name(a.x), name(a.y))
#define CUEMU_BINARY(name, pairName, ...)                                                          \
    CUEMU_DEFINE(CUEMU_ONE, name, (CUEMU_ONE a, CUEMU_ONE b), __VA_ARGS__)                         \
    CUEMU_PAIR(pairName, (CUEMU_TWO a, CUEMU_TWO b), name(a.x, b.x), name(a.y, b.y))
#define CUEMU_TERNARY(name, pairName, ...)                                                         \
    CUEMU_DEFINE(CUEMU_ONE, name, (CUEMU_ONE a, CUEMU_ONE b, CUEMU_ONE c), __VA_ARGS__)            \
    CUEMU_PAIR(pairName, (CUEMU_TWO a, CUEMU_TWO b, CUEMU_TWO c), name(a.x, b.x, c.x),             \
               name(a.y, b.y, c.y))
#define CUEMU_NAN CUEMU_ONE(CUEMU_RAW(CUEMU_ONE){CUEMU_ONE::Format::nan})

// ---- Comparisons. The forms with a `u` are also true of a NaN. ----

#define CUEMU_COMPARISON(name, ...)                                                                \
    CUEMU_DEFINE(bool, __h##name, (CUEMU_ONE a, CUEMU_ONE b), __VA_ARGS__)                         \
    CUEMU_DEFINE(bool, __hb##name##2, (CUEMU_TWO a, CUEMU_TWO b),                                  \
                 __h##name(a.x, b.x) && __h##name(a.y, b.y))                                       \
    CUEMU_DEFINE(unsigned, __h##name##2_mask, (CUEMU_TWO a, CUEMU_TWO b),                          \
                 __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u)                \
    CUEMU_PAIR(__h##name##2, (CUEMU_TWO a, CUEMU_TWO b), CUEMU_NARROW(__h##name(a.x, b.x), rn),    \
               CUEMU_NARROW(__h##name(a.y, b.y), rn))

CUEMU_COMPARISON(eq, CUEMU_WIDE(a) == CUEMU_WIDE(b))
CUEMU_COMPARISON(lt, CUEMU_WIDE(a) < CUEMU_WIDE(b))
CUEMU_COMPARISON(le, CUEMU_WIDE(a) <= CUEMU_WIDE(b))
CUEMU_COMPARISON(gt, __hlt(b, a))
CUEMU_COMPARISON(ge, __hle(b, a))
CUEMU_COMPARISON(ne, __hlt(a, b) || __hgt(a, b))
CUEMU_COMPARISON(equ, !__hne(a, b))
CUEMU_COMPARISON(neu, !__heq(a, b))
CUEMU_COMPARISON(ltu, !__hge(a, b))
CUEMU_COMPARISON(leu, !__hgt(a, b))
CUEMU_COMPARISON(gtu, !__hle(a, b))
CUEMU_COMPARISON(geu, !__hlt(a, b))
CUEMU_DEFINE(bool, __hisnan, (CUEMU_ONE a), __hneu(a, a))
CUEMU_DEFINE(CUEMU_TWO, __hisnan2, (CUEMU_TWO a), __hneu2(a, a))
CUEMU_DEFINE(int, __hisinf, (CUEMU_ONE a),
             (CUEMU_WIDE(a) == INFINITY) - (CUEMU_WIDE(a) == -INFINITY))

// Here -0 is less than +0.
#define CUEMU_EXTREME(name, wins, ...)                                                             \
    CUEMU_BINARY(name, name##2,                                                                    \
                 __hisnan(a) && __hisnan(b)                                    ? CUEMU_NAN         \
                 : __hisnan(b) || wins(a, b) || (__heq(a, b) && (__VA_ARGS__)) ? a                 \
                                                                               : b)                \
    CUEMU_BINARY(name##_nan, name##2_nan, __hisnan(a) || __hisnan(b) ? CUEMU_NAN : name(a, b))
CUEMU_EXTREME(__hmax, __hgt, a.__x < b.__x)
CUEMU_EXTREME(__hmin, __hlt, a.__x > b.__x)

// ---- Arithmetic ----

namespace cuemu {
CUEMU_DEFINE(CUEMU_ONE, withinZeroAndOne, (CUEMU_ONE a),
             __hmin(__hmax(a, CUEMU_ONE()), CUEMU_NARROW(1, rn)))
} // namespace cuemu

#define CUEMU_ARITHMETIC(name, op)                                                                 \
    CUEMU_BINARY(name, name##2, CUEMU_NARROW(double(CUEMU_WIDE(a)) op CUEMU_WIDE(b), rn))          \
    CUEMU_BINARY(name##_rn, name##2_rn, name(a, b))                                                \
    CUEMU_BINARY(name##_sat, name##2_sat, cuemu::withinZeroAndOne(name(a, b)))
CUEMU_ARITHMETIC(__hadd, +)
CUEMU_ARITHMETIC(__hsub, -)
CUEMU_ARITHMETIC(__hmul, *)
CUEMU_BINARY(__hdiv, __h2div, CUEMU_NARROW(double(CUEMU_WIDE(a)) / CUEMU_WIDE(b), rn))
CUEMU_TERNARY(__hfma, __hfma2,
              CUEMU_NARROW(cuemu::stickySum(double(CUEMU_WIDE(a)) * CUEMU_WIDE(b), CUEMU_WIDE(c)),
                           rn))
CUEMU_TERNARY(__hfma_sat, __hfma2_sat, cuemu::withinZeroAndOne(__hfma(a, b, c)))
CUEMU_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), CUEMU_ONE()))
CUEMU_UNARY(__hneg, __hneg2, CUEMU_NARROW(-CUEMU_WIDE(a), rn))
CUEMU_UNARY(__habs, __habs2, CUEMU_NARROW(fabsf(CUEMU_WIDE(a)), rn))
CUEMU_PAIR(__hcmadd, (CUEMU_TWO a, CUEMU_TWO b, CUEMU_TWO c),
           __hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)))

#define CUEMU_FUNCTION(name, ...)                                                                  \
    CUEMU_UNARY(h##name, h2##name, CUEMU_NARROW(__VA_ARGS__(double(CUEMU_WIDE(a))), rn))
CUEMU_FUNCTION(ceil, ceil)
CUEMU_FUNCTION(floor, floor)
CUEMU_FUNCTION(rint, rint)
CUEMU_FUNCTION(trunc, trunc)
CUEMU_FUNCTION(sqrt, sqrt)
CUEMU_FUNCTION(rsqrt, 1 / sqrt)
CUEMU_FUNCTION(rcp, 1 /)
CUEMU_FUNCTION(exp, exp)
CUEMU_FUNCTION(exp2, exp2)
CUEMU_FUNCTION(exp10, exp10)
CUEMU_FUNCTION(log, log)
CUEMU_FUNCTION(log2, log2)
CUEMU_FUNCTION(log10, log10)
CUEMU_FUNCTION(sin, sin)
CUEMU_FUNCTION(cos, cos)
CUEMU_FUNCTION(tanh, tanh)
CUEMU_FUNCTION(tanh_approx, tanh)

// ---- Operators ----

#define CUEMU_OPERATOR(T, op, function)                                                            \
    CUEMU_DEFINE(T, operator op, (T a, T b), function(a, b))                                       \
    CUEMU_DEFINE(T &, operator op##=, (T & a, T b), a = function(a, b))
#define CUEMU_STEP(T, op, one)                                                                     \
    CUEMU_DEFINE(T &, operator op##op, (T & a), a = a op one)                                      \
    CUEMU_INLINE T operator op##op(T &a, int) {                                                    \
        T before = a;                                                                              \
        a = before op one;                                                                         \
        return before;                                                                             \
    }
#define CUEMU_OPERATORS(T, all, two, one)                                                          \
    CUEMU_OPERATOR(T, +, __hadd##two)                                                              \
    CUEMU_OPERATOR(T, -, __hsub##two)                                                              \
    CUEMU_OPERATOR(T, *, __hmul##two)                                                              \
    CUEMU_OPERATOR(T, /, __h##two##div)                                                            \
    CUEMU_STEP(T, +, one)                                                                          \
    CUEMU_STEP(T, -, one)                                                                          \
    CUEMU_DEFINE(T, operator+, (T a), a)                                                           \
    CUEMU_DEFINE(T, operator-, (T a), __hneg##two(a))                                              \
    CUEMU_DEFINE(bool, operator==, (T a, T b), __h##all##eq##two(a, b))                            \
    CUEMU_DEFINE(bool, operator!=, (T a, T b), __h##all##neu##two(a, b))                           \
    CUEMU_DEFINE(bool, operator<, (T a, T b), __h##all##lt##two(a, b))                             \
    CUEMU_DEFINE(bool, operator<=, (T a, T b), __h##all##le##two(a, b))                            \
    CUEMU_DEFINE(bool, operator>, (T a, T b), __h##all##gt##two(a, b))                             \
    CUEMU_DEFINE(bool, operator>=, (T a, T b), __h##all##ge##two(a, b))
#ifdef CUEMU_WITH_OPERATORS
CUEMU_OPERATORS(CUEMU_ONE, , , CUEMU_NARROW(1, rn))
#endif
#ifdef CUEMU_WITH_PAIR_OPERATORS
CUEMU_OPERATORS(CUEMU_TWO, b, 2, CUEMU_NAME(__float2, 2_rn)(1))
#endif

// ---- Shuffles and atomics ----

#ifdef __CUDACC__
#define CUEMU_SHUFFLE(T, name, Lane)                                                               \
    CUEMU_DEFINE(T, name, (unsigned mask, T value, Lane lane, int width = 32),                     \
                 cuemu::fromBits<T>(name(mask, unsigned(cuemu::toBits(value)), lane, width)))
#define CUEMU_DEVICE_FUNCTIONS(T, add)                                                             \
    CUEMU_SHUFFLE(T, __shfl_sync, int)                                                             \
    CUEMU_SHUFFLE(T, __shfl_up_sync, unsigned)                                                     \
    CUEMU_SHUFFLE(T, __shfl_down_sync, unsigned)                                                   \
    CUEMU_SHUFFLE(T, __shfl_xor_sync, int)                                                         \
    namespace cuemu {                                                                              \
    template <> inline uint64_t stepAdd<T>(uint64_t old, uint64_t value, uint64_t) {               \
        return toBits(add(fromBits<T>(old), fromBits<T>(value)));                                  \
    }                                                                                              \
    }                                                                                              \
    CUEMU_DEFINE_ATOMIC(atomicAdd, stepAdd, T, 0, 0, T value)
CUEMU_DEVICE_FUNCTIONS(CUEMU_ONE, __hadd)
CUEMU_DEVICE_FUNCTIONS(CUEMU_TWO, __hadd2)
#endif

#undef CUEMU_ONE
#undef CUEMU_TWO
#undef CUEMU_WORD
#undef CUEMU_FRACTION_BITS
#undef CUEMU_WITH_CONVERSIONS
#undef CUEMU_WITH_OPERATORS
#undef CUEMU_WITH_PAIR_OPERATORS
