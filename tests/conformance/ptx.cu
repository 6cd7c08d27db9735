// Inline PTX: arithmetic, conversions, special registers, memory, and what threads do together.
// Build: nvcc -arch=sm_80 ptx.cu
#include "conformance.h"

#include <stdint.h>

typedef unsigned long long u64;
enum { LANES = 32, MOST_RESULTS = 16 };

__device__ const unsigned words[] = {
    0, 1, 5, 31, 32, 0x48, 0x7fffffff, 0x80000000, 0xfffffffb, 0xdeadbeef, 0x1234a7f8};
__device__ const float reals[] = {0.0f,   -0.0f,    1.0f,           -2.5f, 3.5f, 0.1f,
                                  1e-40f, 65520.0f, 1.00048828125f, -3e9f, 6e-8f};
enum { VALUES = 11 };

__device__ u64 mixed(u64 hash, u64 value) {
    return (hash ^ value ^ value >> 29) * 0x100000001b3ULL + 1;
}

// Runs the text on many triples of operands, and prints a hash of the results.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and strings.
#define TRY(Result, out, Source, in, table, text)                                                  \
    do {                                                                                           \
        u64 hash = 0;                                                                              \
        for (int i = 0; i < VALUES * VALUES; i++) {                                                \
            Source a = table(i / VALUES), b = table(i % VALUES), c = table(i * 7 % (VALUES - 1));  \
            Result d;                                                                              \
            asm(text : "=" out(d) : in(a), in(b), in(c));                                          \
            hash = mixed(hash, bitsOf(d));                                                         \
        }                                                                                          \
        printf("%016llx %s\n", hash, text);                                                        \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)
#define WORD(text) TRY(unsigned, "r", unsigned, "r", word, text)
#define LONG(text) TRY(u64, "l", u64, "l", longWord, text)
#define WIDE(text) TRY(u64, "l", unsigned, "r", word, text)
#define REAL(text) TRY(float, "f", float, "f", real, text)
#define FROM_REAL(text) TRY(unsigned, "r", float, "f", real, text)

__device__ unsigned word(int i) {
    return words[i];
}
__device__ u64 longWord(int i) {
    return (u64)words[i * 3 % VALUES] << 32 | words[i];
}
__device__ float real(int i) {
    return reals[i];
}
__device__ u64 bitsOf(u64 x) {
    return x;
}
__device__ u64 bitsOf(unsigned x) {
    return x;
}
__device__ u64 bitsOf(float x) {
    return isnan(x) ? 1 : __float_as_uint(x);
}

__global__ void integers() {
    WORD("add.s32 %0, %1, -7;");
    WORD("mad.lo.s32 %0, %1, %2, %3;");
    WORD("mul.hi.s32 %0, %1, %2;");
    WORD("mad.hi.u32 %0, %1, %2, %3;");
    WIDE("mul.wide.s32 %0, %1, %2;");
    LONG("mul.hi.u64 %0, %1, %2;");
    LONG("mul.hi.s64 %0, %1, %2;");
    WORD("{ .reg .s32 t<2>; or.b32 t0, %2, 1; div.s32 t1, %1, t0; rem.u32 t0, %1, t0; sub.s32 %0, "
         "t0, t1; }");
    WORD("{ .reg .b32 t; min.s32 t, %1, %2; max.u32 t, t, %3; abs.s32 t, t; neg.s32 %0, t; }");
    WORD("shl.b32 %0, %1, %2;");
    WORD("shr.s32 %0, %1, %2;");
    WORD("shr.u32 %0, %1, %2;");
    WORD("shf.l.wrap.b32 %0, %1, %2, %3;");
    WORD("{ .reg .b32 t, u; popc.b32 t, %1; clz.b32 u, %2; xor.b32 t, t, u; brev.b32 u, t; not.b32 "
         "%0, u; }");
    WORD("bfind.u32 %0, %1;");
    WORD("bfe.u32 %0, %1, %2, %3;");
    WORD("bfe.s32 %0, %1, %2, %3;");
    WORD("bfi.b32 %0, %1, %2, %3, 9;");
    WORD("prmt.b32 %0, %1, %2, %3;");
    WORD("lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | 0xaa;");
    WORD("dp4a.s32.u32 %0, %1, %2, %3;");
    WIDE("{ .reg .u32 l, h; add.cc.u32 l, %1, %2; addc.u32 h, %3, 0; mov.b64 %0, {l, h}; }");
    WIDE("{ .reg .u32 l, h; sub.cc.u32 l, %1, %2; subc.u32 h, %3, 0; mov.b64 %0, {l, h}; }");
    LONG("{ .reg .u32 l, h; mov.b64 {l, h}, %1; mov.b64 %0, {h, l}; }");
    WORD(
        "{ .reg .pred p; setp.lt.s32 p, %1, %2; selp.b32 %0, %3, 9, p; @!p mov.u32 %0, WARP_SZ; }");
    WIDE("cvt.s64.s32 %0, %1;");
}

__global__ void floats() {
    REAL("fma.rn.f32 %0, %1, %2, %3;");
    REAL("add.rz.f32 %0, %1, %2;");
    REAL("mul.rp.f32 %0, %1, 0f3FB8AA3B;");
    REAL("add.ftz.sat.f32 %0, %1, %2;");
    REAL("div.rn.f32 %0, %1, %2;");
    REAL("{ .reg .f32 t; sqrt.rn.f32 t, %1; sub.f32 %0, t, 1.5e-1; }");
    REAL("min.f32 %0, %1, %2;");
    REAL("max.f32 %0, %1, %2;");
    REAL("cvt.rni.f32.f32 %0, %1;");
    REAL("{ .reg .f64 t; cvt.f64.f32 t, %1; mul.f64 t, t, 0.1; cvt.rn.f32.f64 %0, t; }");
    REAL("{ .reg .b16 h; cvt.rn.f16.f32 h, %1; cvt.f32.f16 %0, h; }");
    FROM_REAL("cvt.rzi.s32.f32 %0, %1;");
    FROM_REAL("cvt.rmi.u32.f32 %0, %1;");
    FROM_REAL("cvt.rna.tf32.f32 %0, %1;");
    FROM_REAL("cvt.rn.bf16x2.f32 %0, %1, %2;");
    FROM_REAL("{ .reg .b32 x, y; cvt.rn.f16x2.f32 x, %1, %2; cvt.rn.f16x2.f32 y, %2, %3; "
              "fma.rn.f16x2 %0, x, y, x; }");
    float power, inverse;
    asm("ex2.approx.ftz.f32 %0, %2;\n\trsqrt.approx.f32 %1, %2;"
        : "=&f"(power), "=f"(inverse)
        : "f"(real(4)));
    printf("approximations: %.4f %.4f\n", power, inverse);
}

__global__ void specialRegisters(int *out) {
    int x[8];
    asm("mov.u32 %0, %%laneid;" : "=r"(x[0]));
    asm("mov.u32 %0, %tid.y;" : "=r"(x[1]));
    asm("mov.u32 %0, %%ntid.x;" : "=r"(x[2]));
    asm("mov.u32 %0, %%ctaid.x;" : "=r"(x[3]));
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(x[4]));
    asm("mov.u32 %0, %%lanemask_gt;" : "=r"(x[5]));
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(x[6]));
    asm volatile(
        "{ .reg .pred p; .reg .u32 a, b; // A comment.\n"
        "mov.u32 a, %%smid; mov.u32 b, %%nsmid; setp.lo.u32 p, a, b; selp.u32 %0, 1, 0, p; }"
        : "=r"(x[7]));
    for (int i = 0; i < 8 && blockIdx.x == 1 && threadIdx.x == 7 && threadIdx.y == 2; i++)
        out[i] = x[i];
}

__global__ void loadsAndStores(int *out, const int *in) {
    __shared__ __align__(16) int tile[8];
    unsigned address;
    asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }"
        : "=r"(address)
        : "l"(tile));
    int4 v;
    asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 0.5;"
                 "ld.global.nc.L1::no_allocate.L2::cache_hint.v4.s32 {%0, %1, %2, %3}, [%4+16],"
                 "policy; }"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                 : "l"(in));
    asm volatile("st.shared.v4.b32 [%0 + %5], {%4, %3, %2, %1};" ::"r"(address), "r"(v.x), "r"(v.y),
                 "r"(v.z), "r"(v.w), "n"(16)
                 : "memory");
    asm volatile("st.shared.s32 [%0], -2; ld.shared.s8 %1, [%0+0];"
                 : "+r"(address), "=r"(out[0])::"memory");
    asm volatile("atom.shared.add.s32 %0, [%1], 5;" : "=r"(out[1]) : "r"(address + 16) : "memory");
    asm volatile("red.global.max.s32 [%0], 77; membar.gl;" ::"l"(out + 2) : "memory");
    asm volatile("st.release.gpu.s32 [%0], %1;" ::"l"(out + 3), "r"(tile[4]) : "memory");
    out[4] = *(int *)__cvta_shared_to_generic(__cvta_generic_to_shared(tile) + 28);
    out[5] = (int)(__isShared(tile) + 2 * __isGlobal(in) + 4 * __isShared(in));
}

// The second copy reads 8 of its 16 bytes in odd lanes, and the third nothing in lane 0.
__global__ void asyncCopies(int *out, const int *in) {
    __shared__ __align__(16) int tile[3][LANES * 4];
    unsigned lane = threadIdx.x, address = (unsigned)__cvta_generic_to_shared(&tile[0][lane * 4]);
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;" ::"r"(address),
                 "l"(in + lane * 4), "n"(16));
    asm volatile("cp.async.commit_group;\n" ::);
    asm volatile("cp.async.ca.shared.global [%0+512], [%1], 16, %2;" ::"r"(address), "l"(in),
                 "r"(lane % 2 ? 8 : 16));
    asm volatile("{ .reg .pred p; setp.eq.u32 p, %2, 0; cp.async.ca.shared.global [%0+1024], [%1], "
                 "16, p; }" ::"r"(address),
                 "l"(in), "r"(lane));
    asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(1) : "memory");
    __syncthreads();
    int first = tile[0][127 - lane];
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    if (lane < MOST_RESULTS)
        out[lane] = first * 10000 + tile[1][lane] * 100 + tile[2][lane];
}

__global__ void lanesTogether(int *out) {
    int lane = threadIdx.x, sum = lane, other, votes, most;
    for (int distance = 1; distance < 8; distance *= 2) // A scan in segments of 8.
        asm volatile("{ .reg .s32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0x1800, -1; @p "
                     "add.s32 %0, %0, r; }"
                     : "+r"(sum)
                     : "r"(distance));
    asm volatile(
        "shfl.sync.bfly.b32 %0, %1, 5, 31, 0xffffffff; shfl.sync.down.b32 %0, %0, 2, 0x181f, -1;"
        "shfl.sync.idx.b32 %0, %0, %2, 0x101f, -1;"
        : "=&r"(other)
        : "r"(lane), "r"(lane * 3));
    asm volatile("{ .reg .pred p; setp.gt.s32 p, %1, 2; vote.sync.ballot.b32 %0, !p, -1; }"
                 : "=r"(votes)
                 : "r"(lane));
    asm volatile("redux.sync.max.s32 %0, %1, -1; bar.warp.sync -1;" : "=r"(most) : "r"(sum - 200));
    if (lane < MOST_RESULTS)
        out[lane] = sum * 10000 + other * 100 + votes + most;
}

// Warp 0 makes numbers and warp 1 adds them up, while warp 2 waits for neither.
__global__ void numberedBarriers(int *out) {
    __shared__ int slots[LANES];
    int warp = threadIdx.x / LANES, lane = threadIdx.x % LANES, sum = 0;
    for (int round = 1; round <= 3 && warp < 2; round++) {
        if (warp == 0) {
            slots[lane] = round * lane;
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            sum += slots[LANES - 1 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
    asm volatile("bar.sync 0;" ::: "memory");
    if (warp == 1 && lane < MOST_RESULTS)
        out[lane] = sum;
}

// Block 0 waits for block 1, but not for ever.
__global__ void handOver(int *out) {
    if (blockIdx.x == 1) {
        out[1] = 42;
        asm volatile("st.release.gpu.global.s32 [%0], 1;" ::"l"(out) : "memory");
        return;
    }
    int ready = 0;
    for (int tries = 0; !ready && tries < 1000000; tries++)
        asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(ready) : "l"(out) : "memory");
    out[2] = ready ? out[1] : -1;
}

int main() {
    integers<<<1, 1>>>();
    finishKernels();
    floats<<<1, 1>>>();
    finishKernels();

    int counting[LANES * 4];
    for (int i = 0; i < LANES * 4; i++)
        counting[i] = i + 1;
    Results<int> out(MOST_RESULTS), in(LANES * 4);
    MUST(cudaMemcpy(in.device, counting, sizeof counting, cudaMemcpyHostToDevice));
    specialRegisters<<<2, dim3(16, 3), 96>>>(out.device);
    out.print("special registers", 8);
    loadsAndStores<<<1, 1>>>(out.device, in.device);
    out.print("loads and stores", 6);
    asyncCopies<<<1, LANES>>>(out.device, in.device);
    out.print("cp.async", MOST_RESULTS);
    lanesTogether<<<1, LANES>>>(out.device);
    out.print("lanes together", MOST_RESULTS);
    numberedBarriers<<<1, 3 * LANES>>>(out.device);
    out.print("numbered barriers", 8);
    handOver<<<2, 1>>>(out.device);
    out.print("release and acquire", 3);
}
