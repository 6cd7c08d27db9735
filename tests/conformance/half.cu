// half and bfloat16. A function of one argument is tried on all 65,536 values, and one of more on
// every pair of edge cases and on seeded random bits.
#include "digest.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

typedef unsigned long long Bits;
constexpr int ALL = 1 << 16, SOME = 1 << 13;

__device__ Bits scramble(Bits x) {
    x = (x + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9;
    return x ^ x >> 29;
}

__constant__ unsigned short edges[16] = {0,      0x8000, 1,      0x8001, 0x03ff, 0x0400,
                                         0x3c00, 0xbf80, 0x7bff, 0x7c00, 0xfc00, 0x7f7f,
                                         0x7f80, 0xff80, 0x7fff, 0xffc1};

template <class T> __device__ T valueOf(Bits bits) {
    T value;
    memcpy((void *)&value, &bits, sizeof value);
    return value;
}

// Which NaN a function returns is not specified.
template <class T> __device__ Bits bitsOf(const T &value) {
    if constexpr (std::is_same_v<T, half2> || std::is_same_v<T, nv_bfloat162>) {
        return bitsOf(value.x) ^ bitsOf(value.y) << 16;
    } else {
        Bits bits = 0;
        memcpy(&bits, &value, sizeof value);
        return isnan(float(value)) ? 0x7fff : bits;
    }
}

// The pattern of one argument of case i. Every other case keeps the arguments close in size.
__device__ unsigned argument(int i, int which) {
    if (i < 4096)
        return edges[i >> 4 * which & 15] * 0x10001u;
    unsigned bits = unsigned(scramble(3 * i + which));
    return i % 2 ? bits : (bits & 0x87ff87ff) | 0x38003800;
}

// Floats of every size, many of them just at or beside a tie.
__device__ float someFloat(int i) {
    unsigned bits = unsigned(scramble(i)), masks[] = {~0u, 0xffff8000, 0xfffff000, 0xfffff001};
    return __uint_as_float(bits & masks[i % 4]);
}

// clang-format off
#define ROUNDED(X, name, x) X(name##_rn(x)) X(name##_rz(x)) X(name##_ru(x)) X(name##_rd(x))
#define OF_ONE(X, word)                                                                            \
    X(__##word##2float(v)) X(__hneg(v)) X(__habs(v)) X(__hisinf(v)) X(__hisnan(v)) X(hceil(v))     \
    X(hfloor(v)) X(hrint(v)) X(htrunc(v)) ROUNDED(X, __##word##2int, v) X(__##word##2uint_rn(v))   \
    X(__##word##2short_rz(v)) X(__##word##2ushort_ru(v)) X(__##word##2ll_rd(v))                    \
    X(__##word##2ull_rz(v)) X(__##word##2char_rz(v)) X(__##word##2uchar_rz(v)) X(int(v))           \
    X(bool(v)) ROUNDED(X, __float2##word, f) X(__double2##word(f * (1 + 0x1p-40)))                 \
    ROUNDED(X, __ll2##word, n) X(__ull2##word##_rn(n)) X(__int2##word##_rn(int(n)))                \
    X(__uint2##word##_ru(unsigned(n))) X(__short2##word##_rd(short(n)))
#define OF_SEVERAL(X)                                                                              \
    X(a + b) X(a - b) X(a * b) X(isOrdinary ? a / b : a) X(__hadd_sat(a, b)) X(__hmul_sat(a, b))   \
    X(__hmax(a, b)) X(__hmin(a, b)) X(__hmax_nan(a, b) + T(0)) X(__hmin_nan(a, b) + T(0))          \
    X(a == b) X(a != b) X(a < b) X(a >= b) X(__hne(a, b)) X(__hequ(a, b)) X(__hleu(a, b))          \
    X(__hgtu(a, b)) X(++a) X(a *= b) X(p + q) X(p - q) X(p * q) X(isOrdinary ? p / q : p) X(-p)    \
    X(__hmax2(p, q)) X(__hlt2(p, q)) X(__hgeu2_mask(p, q)) X(p != q) X(p <= q) X(__hisnan2(p))     \
    X(__lowhigh2highlow(p))
#define FUSED(X)                                                                                   \
    X(__hfma(a, b, c)) X(__hfma_sat(a, b, c)) X(__hfma2(p, q, r)) X(__hcmadd(p, q, r))
// clang-format on
#define COMPUTE(...)                                                                               \
    if (which-- == 0)                                                                              \
        out[i] = bitsOf(__VA_ARGS__);
#define LABEL(...) #__VA_ARGS__,

#define DEFINE_OF_ONE(kernel, T, word)                                                             \
    __global__ void kernel(int which, Bits *out) {                                                 \
        int i = blockIdx.x * blockDim.x + threadIdx.x;                                             \
        T v = valueOf<T>(i);                                                                       \
        float f = someFloat(i);                                                                    \
        long long n = (long long)scramble(i) >> i % 64;                                            \
        OF_ONE(COMPUTE, word)                                                                      \
    }
DEFINE_OF_ONE(ofOneHalf, half, half)
DEFINE_OF_ONE(ofOneBfloat, nv_bfloat16, bfloat16)

template <class T, class Pair> __global__ void ofSeveral(int which, Bits *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Pair p = valueOf<Pair>(argument(i, 0)), q = valueOf<Pair>(argument(i, 1));
    Pair r = valueOf<Pair>(argument(i, 2));
    [[maybe_unused]] T a = p.x, b = q.x, c = r.x;
    bool isOrdinary = i >= 4096 && i % 2 == 0; // A GPU divides by way of an approximation.
    OF_SEVERAL(COMPUTE)
    if constexpr (std::is_same_v<T, half>) { // For bfloat16, these need sm_80.
        FUSED(COMPUTE)
    }
}

void tryAll(const char *type, void (*kernel)(int, Bits *), int count,
            const std::vector<const char *> &labels) {
    Results<Bits> out(count);
    for (size_t which = 0; which < labels.size(); which++) {
        kernel<<<count / 256, 256>>>(int(which), out.device);
        finishKernels();
        printf("%s ", type);
        printDigest(labels[which], download(out.device, count));
    }
}

// The sums are small whole numbers, so their order does not matter.
template <class T, class Pair> __global__ void together(T *sum, Pair *sums, float *out) {
    __shared__ T tile[32];
    int lane = threadIdx.x;
    T mine = lane % 8;
    tile[lane] = mine;
    __syncthreads();
    Pair pair(mine, tile[31 - lane]);
    atomicAdd(sum + 1, mine);
    atomicAdd(sums, pair);
    T total = mine;
    for (int step = 16; step > 0; step /= 2)
        total += __shfl_xor_sync(~0u, total, step);
    Pair below = __shfl_down_sync(~0u, pair, 3), above = __shfl_up_sync(~0u, pair, 1, 8);
    T fifth = __shfl_sync(~0u, mine, 5);
    __syncthreads();
    if (lane == 2) {
        float values[] = {total,
                          __low2float(below),
                          __high2float(below),
                          above.x,
                          fifth,
                          sum[0],
                          sum[1],
                          sums->x,
                          sums->y,
                          atomicAdd(sum, T(0.5f))};
        memcpy(out, values, sizeof values);
    }
}

// A GPU approximates these, so only their first digits are facts.
template <class T> __global__ void approximate(float *out) {
    T x = 0.75f;
    for (T y : {hsqrt(x), hrsqrt(x), hrcp(x), hexp(x), hexp2(x), hexp10(x), hlog(x), hlog2(x),
                hlog10(x), hsin(x), hcos(x)})
        *out++ = y;
}

template <class T, class Pair> void tryTogether(const char *type) {
    Results<T> sum(2);
    Results<Pair> sums(1);
    Results<float> out(11);
    together<<<1, 32>>>(sum.device, sums.device, out.device);
    out.print(type, 10, " %g");
    approximate<T><<<1, 1>>>(out.device);
    out.print("approximate", 11, " %.1f");
    T third = T(1.0f) / T(3), large = 70000;
    printf("on the host: %zu %zu %zu %.9g %g %d %g\n", sizeof(T), sizeof(Pair), alignof(Pair),
           float(third), float(large), int(T(-2.75)), float(T(half(0.1f))));
}

int main() {
    tryAll("half", ofOneHalf, ALL, {OF_ONE(LABEL, half)});
    tryAll("half", ofSeveral<half, half2>, SOME, {OF_SEVERAL(LABEL) FUSED(LABEL)});
    tryTogether<half, half2>("half together");
    tryAll("bfloat16", ofOneBfloat, ALL, {OF_ONE(LABEL, bfloat16)});
    tryAll("bfloat16", ofSeveral<nv_bfloat16, nv_bfloat162>, SOME, {OF_SEVERAL(LABEL)});
    tryTogether<nv_bfloat16, nv_bfloat162>("bfloat16 together");
}
