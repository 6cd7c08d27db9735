// What the rewriter's translation of inline PTX needs, and the address spaces that go with it.
#ifndef CUEMU_REGISTERS_H
#define CUEMU_REGISTERS_H

#include "abi.h"
#include "bits.h"
#include "warps.h"

namespace cuemu {

template <class T> CUEMU_INLINE uint64_t toRegister(T value) {
    if constexpr (std::is_floating_point_v<T> || std::is_class_v<T>)
        return toBits(value);
    else
        return (uint64_t)value;
}

template <class T> CUEMU_INLINE T fromRegister(uint64_t bits) {
    if constexpr (std::is_floating_point_v<T> || std::is_class_v<T>)
        return fromBits<T>(bits);
    else if constexpr (std::is_same_v<T, bool>)
        return bits & 1;
    else
        return (T)bits;
}

template <class T> CUEMU_INLINE void setFromRegister(T &variable, uint64_t bits) {
    variable = fromRegister<std::remove_volatile_t<T>>(bits);
}

CUEMU_INLINE void *globalPointer(uint64_t address) {
#ifndef __CUEMU_FAST__
    cuemuCheckGlobalAddress(address);
#endif
    return reinterpret_cast<void *>(address);
}

// movmatrix: each row of an 8 x 8 matrix lies in four lanes, two 16-bit elements to a lane.
CUEMU_INLINE unsigned transposed(unsigned pair) {
    int lane = int(cuemuLaneId()), source = lane % 4 * 8 + lane / 8, shift = lane / 4 % 2 * 16;
    unsigned upper = shuffle("movmatrix", ~0U, pair, source) >> shift;
    unsigned lower = shuffle("movmatrix", ~0U, pair, source + 4) >> shift;
    return (upper & 0xffff) | lower << 16;
}

// What one ld or st moves.
template <class T, size_t count> struct alignas(sizeof(T) * count) Registers { T values[count]; };

} // namespace cuemu

#define CUEMU_DEFINE_SPACE_TEST(name, space)                                                       \
    CUEMU_BUILT_IN unsigned name(const volatile void *pointer) {                                   \
        return cuemuSpaceOf(const_cast<const void *>(pointer)) == (space);                         \
    }
CUEMU_DEFINE_SPACE_TEST(__isGlobal, CUEMU_VARIABLE_DEVICE)
CUEMU_DEFINE_SPACE_TEST(__isShared, CUEMU_VARIABLE_SHARED)
CUEMU_DEFINE_SPACE_TEST(__isConstant, CUEMU_VARIABLE_CONSTANT)
CUEMU_DEFINE_SPACE_TEST(__isLocal, CUEMU_VARIABLE_LOCAL)

CUEMU_BUILT_IN size_t __cvta_generic_to_shared(const void *pointer) {
    return cuemuSharedAddress(pointer);
}
CUEMU_BUILT_IN void *__cvta_shared_to_generic(size_t address) {
    return cuemuSharedPointer(address);
}
CUEMU_BUILT_IN size_t __cvta_generic_to_global(const void *pointer) {
    return reinterpret_cast<size_t>(pointer);
}
CUEMU_BUILT_IN void *__cvta_global_to_generic(size_t address) {
    return reinterpret_cast<void *>(address);
}

#endif
