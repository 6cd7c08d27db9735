// WMMA, mma.sync and ldmatrix. The numbers are small integers, so that no GPU rounds them. With the
// argument `rounding` they are not, and the output is an H200's.
// Build: nvcc -arch=sm_80 tensor_cores.cu
#include "conformance.h"

#include <mma.h>

using namespace nvcuda;

enum { STRIDE = 48, ELEMENTS = 32 * STRIDE, LANES = 32 };

static bool rounding;
static unsigned randomState = 1;

static double nextValue(bool isSigned) {
    randomState = randomState * 1664525 + 1013904223;
    unsigned bits = randomState >> 8;
    if (!rounding || !isSigned)
        return (int)(bits % 7) - (isSigned ? 3 : 0);
    return bits % 19 == 0 ? 0
                          : ldexp((int)bits - (1 << 23), -20 - (int)(bits % 23) * (bits % 3 == 0));
}

template <class T> struct Matrix : Results<T> {
    Matrix() : Results<T>(ELEMENTS) {
        static T values[ELEMENTS];
        for (T &value : values)
            value = (T)(float)nextValue(!std::is_same_v<T, unsigned char>);
        MUST(cudaMemcpy(this->device, values, sizeof values, cudaMemcpyHostToDevice));
    }

    void printHash(const char *label) {
        static unsigned char bytes[ELEMENTS * sizeof(T)];
        finishKernels();
        MUST(cudaMemcpy(bytes, this->device, sizeof bytes, cudaMemcpyDeviceToHost));
        unsigned hash = 0;
        for (unsigned char byte : bytes)
            hash = (hash ^ byte) * 16777619 + 1;
        printf("%08x %s\n", hash, label);
    }
};

template <int m, int n, int k, class Kind, class LayoutA, class LayoutB, class T, class Sum>
__global__ void multiplyFragments(const T *a, const T *b, Sum *c, wmma::layout_t layout) {
    wmma::fragment<wmma::matrix_a, m, n, k, Kind, LayoutA> left;
    wmma::fragment<wmma::matrix_b, m, n, k, Kind, LayoutB> right;
    wmma::fragment<wmma::accumulator, m, n, k, Sum> sums;
    wmma::load_matrix_sync(left, a, STRIDE);
    wmma::load_matrix_sync(right, b, STRIDE);
    wmma::load_matrix_sync(sums, c, STRIDE, wmma::mem_row_major);
    wmma::mma_sync(sums, left, right, sums);
    wmma::store_matrix_sync(c, sums, STRIDE, layout);
    if (threadIdx.x == 0)
        printf("%d, %d and %d elements: ", left.num_elements, right.num_elements,
               sums.num_elements);
}

template <int m, int n, int k, class T, class Sum, class LayoutA, class LayoutB, class Kind = T>
void tryWmma(const char *label, wmma::layout_t layout = wmma::mem_row_major) {
    Matrix<T> a, b;
    Matrix<Sum> c;
    multiplyFragments<m, n, k, Kind, LayoutA, LayoutB>
        <<<1, LANES>>>(a.device, b.device, c.device, layout);
    c.printHash(label);
}

// NVIDIA does not promise which lane holds which sum, but programs rely on it.
__global__ void numberTheSums(float *c) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, wmma::__float_to_tf32(1000.26f));
    for (int i = 0; i < sums.num_elements; i++)
        sums.x[i] += (float)(threadIdx.x * 8 + i);
    wmma::store_matrix_sync(c, sums, STRIDE, wmma::mem_row_major);
}

// Each lane takes its registers straight from memory, so the hash shows where every element goes.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and strings.
#define MMA(name, T, Sum, Word, constraint, text)                                                  \
    __global__ void name##Kernel(const Word *a, const Word *b, Word *c) {                          \
        a += threadIdx.x * 4, b += threadIdx.x * 2, c += threadIdx.x * 4;                          \
        asm volatile("mma.sync.aligned." text ";"                                                  \
                     : "+" constraint(c[0]), "+" constraint(c[1]), "+" constraint(c[2]),           \
                       "+" constraint(c[3])                                                        \
                     : constraint(a[0]), constraint(a[1]), constraint(a[2]), constraint(a[3]),     \
                       constraint(b[0]), constraint(b[1]));                                        \
    }                                                                                              \
    static void name() {                                                                           \
        Matrix<T> a, b;                                                                            \
        Matrix<Sum> c;                                                                             \
        name##Kernel<<<1, LANES>>>((Word *)a.device, (Word *)b.device, (Word *)c.device);          \
        c.printHash(text);                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define DEEP " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3}"
#define SHALLOW " {%0,%1,%2,%3}, {%4,%5}, {%8}, {%0,%1,%2,%3}"
MMA(halves, half, float, unsigned, "r", "m16n8k16.row.col.f32.f16.f16.f32" DEEP)
MMA(fewHalves, half, float, unsigned, "r", "m16n8k8.row.col.f32.f16.f16.f32" SHALLOW)
MMA(halfSums, half, half, unsigned, "r",
    "m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%4,%5,%6,%7}, {%8,%9}, {%2,%3}")
MMA(bfloats, nv_bfloat16, float, unsigned, "r", "m16n8k16.row.col.f32.bf16.bf16.f32" DEEP)
MMA(tf32s, float, float, unsigned, "r", "m16n8k8.row.col.f32.tf32.tf32.f32" DEEP)
MMA(fewTf32s, float, float, unsigned, "r", "m16n8k4.row.col.f32.tf32.tf32.f32" SHALLOW)
MMA(bytes, signed char, int, unsigned, "r", "m16n8k32.row.col.s32.s8.u8.s32" DEEP)
MMA(doubles, double, double, double, "d",
    "m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%8}, {%2,%3}")

// Rows are swizzled, as in a kernel that avoids bank conflicts.
__global__ void loadMatrices(unsigned *out) {
    __shared__ __align__(128) unsigned short tile[LANES * 8];
    unsigned lane = threadIdx.x;
    for (unsigned i = lane; i < LANES * 8; i += LANES)
        tile[i] = (unsigned short)i;
    __syncwarp();
    unsigned row = (unsigned)__cvta_generic_to_shared(tile + lane * 8) ^ (lane / 8 * 16);
    out += lane * 7;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
                 : "r"(row));
    asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0,%1}, [%2];"
                 : "=r"(out[4]), "=r"(out[5])
                 : "r"(row));
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];"
                 : "=r"(out[6])
                 : "l"(tile + lane * 8));
}

int main(int argc, char **argv) {
    rounding = argc > 1 && strcmp(argv[1], "rounding") == 0;
    using Rows = wmma::row_major;
    using Columns = wmma::col_major;
    tryWmma<16, 16, 16, half, float, Rows, Columns>("half");
    tryWmma<16, 16, 16, half, half, Columns, Rows>("half sums", wmma::mem_col_major);
    tryWmma<32, 8, 16, half, float, Rows, Rows>("half, 32 x 8");
    tryWmma<8, 32, 16, nv_bfloat16, float, Columns, Columns>("bfloat16, 8 x 32");
    tryWmma<16, 16, 8, float, float, Rows, Columns, wmma::precision::tf32>("tf32");
    tryWmma<16, 16, 16, signed char, int, Rows, Columns>("signed char");
    tryWmma<32, 8, 16, unsigned char, int, Rows, Columns>("unsigned char, 32 x 8");
    tryWmma<8, 8, 4, double, double, Rows, Columns>("double");
    for (auto mma : {halves, fewHalves, halfSums, bfloats, tf32s, fewTf32s, bytes, doubles})
        mma();

    Matrix<float> numbered;
    numberTheSums<<<1, LANES>>>(numbered.device);
    numbered.printHash("the places of the sums");
    Matrix<int> loaded;
    loadMatrices<<<1, LANES>>>((unsigned *)loaded.device);
    loaded.printHash("ldmatrix");
}
