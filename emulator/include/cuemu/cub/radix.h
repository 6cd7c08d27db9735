// The order in which a radix sort puts keys.
#ifndef CUEMU_CUB_RADIX_H
#define CUEMU_CUB_RADIX_H

#include <stdint.h>
#include <type_traits>

namespace cuemu {

// Bits firstBit to endBit of a key, recoded so that they order as the keys do. -0 counts as 0.
struct RadixOrder {
    bool isDescending;
    int firstBit, endBit;

    template <class Key> uint64_t digitsOf(Key key) const {
        static_assert(sizeof(Key) <= 8 && (std::is_arithmetic_v<Key> || sizeof(Key) == 2),
                      "cuemu does not support radix sorts of keys other than numbers");
        constexpr uint64_t sign = uint64_t(1) << (8 * sizeof(Key) - 1);
        uint64_t bits = 0;
        __builtin_memcpy(&bits, &key, sizeof key);
        if constexpr (!std::is_integral_v<Key>)
            bits = bits > sign ? ~bits : bits | sign;
        else if constexpr (std::is_signed_v<Key>)
            bits ^= sign;
        return endBit > firstBit ? bits << (64 - endBit) >> (64 - endBit + firstBit) : 0;
    }

    template <class Key> bool operator()(const Key &a, const Key &b) const {
        return isDescending ? digitsOf(b) < digitsOf(a) : digitsOf(a) < digitsOf(b);
    }
};

} // namespace cuemu

#endif
