// Reductions and scans over a tile or a coalesced group.
#ifndef CUEMU_COOPERATIVE_GROUPS_REDUCE_H
#define CUEMU_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define CUEMU_DEFINE_OPERATOR(name, result)                                                        \
    template <class T> struct name {                                                               \
        CUEMU_INLINE T operator()(T a, T b) const {                                                \
            return result;                                                                         \
        }                                                                                          \
    };
CUEMU_DEFINE_OPERATOR(plus, a + b)
CUEMU_DEFINE_OPERATOR(less, b < a ? b : a) // Unlike std::less, these two return an operand.
CUEMU_DEFINE_OPERATOR(greater, a < b ? b : a)
CUEMU_DEFINE_OPERATOR(bit_and, (a & b))
CUEMU_DEFINE_OPERATOR(bit_or, a | b)
CUEMU_DEFINE_OPERATOR(bit_xor, a ^ b)

template <class Group, class T, class Operator = plus<T>>
CUEMU_INLINE T inclusive_scan(const Group &group, T value, Operator combine = {}) {
    for (unsigned delta = 1; delta < group.size(); delta *= 2) {
        T earlier =
            group.shfl(value, group.thread_rank() >= delta ? group.thread_rank() - delta : 0);
        if (group.thread_rank() >= delta)
            value = combine(value, earlier);
    }
    return value;
}

template <class Group, class T, class Operator = plus<T>>
CUEMU_INLINE T exclusive_scan(const Group &group, T value, Operator combine = {}) {
    T earlier = group.shfl(inclusive_scan(group, value, combine), group.thread_rank() - 1);
    return group.thread_rank() == 0 ? T() : earlier;
}

template <class T, class Operator>
CUEMU_INLINE T reduce(const coalesced_group &group, T value, Operator combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

// A tile pairs its values in the order that a GPU does, so float sums round alike.
template <unsigned Size, class Parent, class T, class Operator>
CUEMU_INLINE T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operator combine) {
    if constexpr (Size > 32) { // Within each warp first.
        value = reduce(tiled_partition<32>(tile), value, combine);
        for (unsigned distance = Size / 2; distance >= 32; distance /= 2)
            value = combine(value, tile.shfl(value, tile.thread_rank() ^ distance));
    } else {
        for (unsigned distance = Size / 2; distance > 0; distance /= 2)
            value = combine(value, tile.shfl_xor(value, distance));
    }
    return value;
}

// One thread stores the result, in a cuda::atomic, a cuda::atomic_ref or through a pointer.
template <class Group, class Target, class T, class Operator>
CUEMU_INLINE void reduce_store_async(const Group &group, Target &&target, T value,
                                     Operator combine) {
    value = reduce(group, value, combine);
    if (group.thread_rank() != 0)
        return;
    if constexpr (std::is_pointer_v<std::decay_t<Target>>)
        *target = value;
    else
        target.store(value);
}

// Each combines a value into a cuda::atomic or a cuda::atomic_ref, and returns what that held.
#define CUEMU_DEFINE_FETCH(name, fetch)                                                            \
    template <class Atomic, class T, class U>                                                      \
    CUEMU_INLINE T cuemuFetch(Atomic &atomic, T value, name<U>) {                                  \
        return atomic.fetch(value);                                                                \
    }
CUEMU_DEFINE_FETCH(plus, fetch_add)
CUEMU_DEFINE_FETCH(less, fetch_min)
CUEMU_DEFINE_FETCH(greater, fetch_max)
CUEMU_DEFINE_FETCH(bit_and, fetch_and)
CUEMU_DEFINE_FETCH(bit_or, fetch_or)
CUEMU_DEFINE_FETCH(bit_xor, fetch_xor)

template <class Group, class Atomic, class T, class Operator>
CUEMU_INLINE void reduce_update_async(const Group &group, Atomic &&atomic, T value,
                                      Operator combine) {
    value = reduce(group, value, combine);
    if (group.thread_rank() == 0)
        cuemuFetch(atomic, value, combine);
}

// The group's total goes into the atomic, and the scan starts from what that held.
template <class Group, class Atomic, class T, class Operator = plus<T>>
CUEMU_INLINE T exclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                     Operator combine = {}) {
    T total = inclusive_scan(group, value, combine), held = T();
    T earlier = group.shfl(total, group.thread_rank() - 1);
    if (group.thread_rank() == group.size() - 1)
        held = cuemuFetch(atomic, total, combine);
    held = group.shfl(held, group.size() - 1);
    return group.thread_rank() == 0 ? held : combine(held, earlier);
}

template <class Group, class Atomic, class T, class Operator = plus<T>>
CUEMU_INLINE T inclusive_scan_update(const Group &group, Atomic &&atomic, T value,
                                     Operator combine = {}) {
    return combine(exclusive_scan_update(group, atomic, value, combine), value);
}

} // namespace cooperative_groups

#endif
