// WMMA: a warp multiplies small matrices, of which each lane holds a fragment.
#ifndef CUEMU_MMA_H
#define CUEMU_MMA_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuemu/fragments.h"
#include "cuemu/prelude.h"

namespace nvcuda::wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

} // namespace nvcuda::wmma

namespace cuemu {

template <class T> inline constexpr int formatOf = -1;
template <> inline constexpr int formatOf<__half> = CUEMU_F16;
template <> inline constexpr int formatOf<__nv_bfloat16> = CUEMU_BF16;
template <> inline constexpr int formatOf<nvcuda::wmma::precision::tf32> = CUEMU_TF32;
template <> inline constexpr int formatOf<float> = CUEMU_F32;
template <> inline constexpr int formatOf<double> = CUEMU_F64;
template <> inline constexpr int formatOf<signed char> = CUEMU_S8;
template <> inline constexpr int formatOf<unsigned char> = CUEMU_U8;
template <> inline constexpr int formatOf<int> = CUEMU_S32;

constexpr bool isFragment(bool isSum, int format, int m, int n, int k) {
    bool isDeep = k == 16 && m * n == 256 && (m == 8 || m == 16 || m == 32);
    bool isShallow = m == 16 && n == 16 && k == 8;
    switch (format) {
    case CUEMU_F16:
        return isDeep;
    case CUEMU_BF16:
    case CUEMU_S8:
    case CUEMU_U8:
        return isDeep && !isSum;
    case CUEMU_S32:
        return isDeep && isSum;
    case CUEMU_TF32:
        return isShallow && !isSum;
    case CUEMU_F32:
        return (isDeep || isShallow) && isSum;
    default:
        return format == CUEMU_F64 && m == 8 && n == 8 && k == 4;
    }
}

template <class Use, int m, int n, int k, class T> struct FragmentShape {
    using Stored = std::conditional_t<formatOf<T> == CUEMU_TF32, float, T>;
    static constexpr bool isSum = std::is_same_v<Use, nvcuda::wmma::accumulator>;
    static constexpr bool isB = std::is_same_v<Use, nvcuda::wmma::matrix_b>;
    static constexpr int rows = isB ? k : m, columns = isB || isSum ? n : k;
    static constexpr int held = rows * columns / 32;
    static constexpr int run = isSum ? 2 : sizeof(Stored) < 4 ? 4 / sizeof(Stored) : 1;
    static_assert(isFragment(isSum, formatOf<T>, m, n, k),
                  "WMMA has no fragment of this shape and type. The usual one is 16, 16, 16, with "
                  "half for the factors and float for the accumulator");

    // The warp meets before and after, since a GPU's lanes make these accesses all at once.
    template <class Element, class Move>
    static CUEMU_INLINE void forEach(const char *name, Element *matrix, unsigned stride,
                                     bool byRows, Move move) {
        cuemuBeginMatrixAccess(name, matrix, stride, sizeof(Stored), byRows ? columns : rows);
        int lane = int(cuemuLaneId());
        for (int i = 0; i < held; i++) {
            cuemuPlace at = (isB ? cuemuPlaceInColumns : cuemuPlaceInRows)(lane, i, run, rows);
            move(i, matrix[byRows ? size_t(at.row) * stride + at.column
                                  : size_t(at.column) * stride + at.row]);
        }
        cuemuEndMatrixAccess(name);
    }
};

} // namespace cuemu

namespace nvcuda::wmma {

template <class Use, int m, int n, int k, class T, class Layout = void> struct fragment {
    using cuemuShape = cuemu::FragmentShape<Use, m, n, k, T>;
    static_assert(cuemuShape::isSum == std::is_void_v<Layout>,
                  "a factor's fragment needs row_major or col_major, and an accumulator's neither");
    using element_type = T;
    using storage_element_type = typename cuemuShape::Stored;

    // A factor in half has 16 elements in every shape, of which some are copies.
    enum {
        num_elements = !cuemuShape::isSum && std::is_same_v<T, __half> ? 16 : cuemuShape::held,
        num_storage_elements = num_elements
    };
    alignas(8) storage_element_type x[num_elements];

    CUEMU_INLINE void cuemuLeaveUnset() {
        __builtin_memset(static_cast<void *>(x), CUEMU_UNSET_FRAGMENT, sizeof x);
    }

    CUEMU_INLINE void cuemuLoad(const storage_element_type *matrix, unsigned stride, bool byRows) {
        cuemuShape::forEach(
            "load_matrix_sync", matrix, stride, byRows,
            [this](int i, const storage_element_type &element)
                __attribute__((always_inline)) { x[i] = element; });
        for (int i = cuemuShape::held; i < num_elements; i++)
            x[i] = x[i - cuemuShape::held];
    }
};

template <class Use, int m, int n, int k, class T, class Layout>
CUEMU_INLINE void
fill_fragment(fragment<Use, m, n, k, T, Layout> &filled,
              const typename fragment<Use, m, n, k, T, Layout>::storage_element_type &value) {
    for (auto &element : filled.x)
        element = value;
}

template <class Use, int m, int n, int k, class T, class Layout>
CUEMU_INLINE void
load_matrix_sync(fragment<Use, m, n, k, T, Layout> &factor,
                 const typename fragment<Use, m, n, k, T, Layout>::storage_element_type *matrix,
                 unsigned stride) {
    static_assert(!std::is_void_v<Layout>,
                  "to load an accumulator, add wmma::mem_row_major or wmma::mem_col_major");
    factor.cuemuLoad(matrix, stride, std::is_same_v<Layout, row_major>);
}

template <int m, int n, int k, class T>
CUEMU_INLINE void load_matrix_sync(fragment<accumulator, m, n, k, T> &sums, const T *matrix,
                                   unsigned stride, layout_t layout) {
    sums.cuemuLoad(matrix, stride, layout == mem_row_major);
}

template <int m, int n, int k, class T>
CUEMU_INLINE void store_matrix_sync(T *matrix, const fragment<accumulator, m, n, k, T> &sums,
                                    unsigned stride, layout_t layout) {
    cuemu::FragmentShape<accumulator, m, n, k, T>::forEach(
        "store_matrix_sync", matrix, stride,
        layout == mem_row_major, [&sums](int i, T &element) __attribute__((always_inline)) {
            element = sums.x[i];
        });
}

template <int m, int n, int k, class D, class T, class LayoutA, class LayoutB, class C>
CUEMU_INLINE void mma_sync(fragment<accumulator, m, n, k, D> &d,
                           const fragment<matrix_a, m, n, k, T, LayoutA> &a,
                           const fragment<matrix_b, m, n, k, T, LayoutB> &b,
                           const fragment<accumulator, m, n, k, C> &c, bool saturates = false) {
    using cuemu::formatOf;
    static_assert((sizeof(a.x[0]) == 1) == std::is_same_v<C, int> &&
                      std::is_same_v<C, int> == std::is_same_v<D, int> &&
                      (std::is_same_v<T, __half> || sizeof(C) + sizeof(D) >= 8),
                  "the accumulator's type does not go with that of the factors");
    if constexpr (sizeof(a.x[0]) > 1) // Among 8-bit factors, the mark is an ordinary number.
        cuemuCheckFactors(a.x, b.x);
    if constexpr (formatOf<T> ==
                  CUEMU_TF32) { // A GPU takes two steps, and cuts the sums after each.
        const cuemuProduct step = {m,          n,          k / 2,     CUEMU_F32,
                                   CUEMU_TF32, CUEMU_TF32, CUEMU_F32, false};
        const float rows[2][2] = {{b.x[0], b.x[2]}, {b.x[1], b.x[3]}};
        cuemuMultiply("mma_sync", step, d.x, a.x, rows[0], c.x);
        cuemuMultiply("mma_sync", step, d.x, a.x + 2, rows[1], d.x);
    } else {
        cuemuMultiply("mma_sync",
                      {m, n, k, formatOf<D>, formatOf<T>, formatOf<T>, formatOf<C>, saturates}, d.x,
                      a.x, b.x, c.x);
    }
}

CUEMU_INLINE float __float_to_tf32(float x) {
    return cuemuRoundToTf32(x);
}

} // namespace nvcuda::wmma

#endif
