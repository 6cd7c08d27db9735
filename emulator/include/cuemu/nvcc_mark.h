// These headers have some overloads that CUDA 13's lack, so that older or looser code still builds.
// Each calls rejectedByNvcc, whose name in the object file makes cuemu look for the caller and
// warn.
#ifndef CUEMU_NVCC_MARK_H
#define CUEMU_NVCC_MARK_H

#include <type_traits>

namespace cuemu {

template <class... Types> __attribute__((used)) constexpr void rejectedByNvcc() {}

// For an overload that is wrong whatever its arguments. It must be a template on `unused`.
#define CUEMU_REJECTED_BY_NVCC(unused) cuemu::rejectedByNvcc<std::integral_constant<int, unused>>()

// CUDA's overloads of min and max.
namespace nvcc {
#define CUEMU_PAIRS(A, B) void pair(A, A), pair(A, B), pair(B, A), pair(B, B);
CUEMU_PAIRS(int, unsigned)
CUEMU_PAIRS(long, unsigned long)
CUEMU_PAIRS(long long, unsigned long long)
CUEMU_PAIRS(float, double)
#undef CUEMU_PAIRS

template <class Left, class Right, class = void>
inline constexpr bool isAmbiguous = std::is_arithmetic_v<Left> &&std::is_arithmetic_v<Right>;
template <class Left, class Right>
inline constexpr bool isAmbiguous<Left, Right, decltype(nvcc::pair(Left(), Right()))> = false;
} // namespace nvcc

} // namespace cuemu

#endif
