// cub::BlockScan, of one item or an array of them for each thread. A last argument either receives
// the block's total, or is a function that turns it into the total of the earlier tiles.
#ifndef CUEMU_CUB_BLOCK_SCAN_H
#define CUEMU_CUB_BLOCK_SCAN_H

#include "../../cuemu/cub/lanes.h"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

// The storage has the total of each warp, and then that of the earlier tiles.
template <class T, int x, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1>
class BlockScan : public cuemu::Collective<Slots<T, (x * y * z + 31) / 32 + 1>> {
    static constexpr int warps = (x * y * z + 31) / 32;
    template <class Op> using IfOperator = std::enable_if_t<std::is_invocable_v<Op, T &, T &>>;

    // A total of what may be no items at all.
    struct Prefix {
        T value;
        bool exists;
        template <class Op> CUEMU_INLINE void add(const T &item, Op op) {
            value = exists ? T(op(value, item)) : item;
            exists = true;
        }
    };

    template <class Op, class Last> CUEMU_INLINE void serve(Prefix &prefix, Op op, Last &last) {
        T total = this->storage[0];
        for (int warp = 1; warp < warps; warp++)
            total = op(total, this->storage[warp]);
        if constexpr (std::is_same_v<Last, T>) {
            last = total;
        } else {
            if (this->thread() <
                32) { // The whole first warp calls it, and thread 0's answer counts.
                T earlier = last(total);
                if (this->thread() == 0)
                    this->storage[warps] = earlier;
            }
            __syncthreads();
            prefix = {this->storage[warps], true};
        }
    }

    template <bool isInclusive, int count, class Op, class... Last>
    CUEMU_INLINE void scan(const T *in, T *out, Prefix prefix, Op op, Last &...last) {
        cuemu::Lanes lanes = cuemu::Lanes::inBlockOf(x * y * z);
        T own = in[0];
        for (int i = 1; i < count; i++)
            own = op(own, in[i]);
        own = lanes.scan(own, op);
        if (lanes.own == lanes.count - 1)
            this->storage[this->thread() / 32] = own;
        own = lanes.previous(own);
        __syncthreads();
        (serve(prefix, op, last), ...);
        for (int warp = 0; warp < this->thread() / 32; warp++)
            prefix.add(this->storage[warp], op);
        if (lanes.own > 0)
            prefix.add(own, op);
        for (int i = 0; i < count; i++) {
            T before = prefix.value;
            prefix.add(in[i], op);
            out[i] = isInclusive ? prefix.value : before;
        }
    }

  public:
    using BlockScan::Collective::Collective;

    template <class Op, class... Last, class = IfOperator<Op>>
    CUEMU_INLINE void InclusiveScan(T in, T &out, Op op, Last &...last) {
        scan<true, 1>(&in, &out, {in, false}, op, last...);
    }
    template <int count, class Op, class... Last, class = IfOperator<Op>>
    CUEMU_INLINE void InclusiveScan(T (&in)[count], T (&out)[count], Op op, Last &...last) {
        scan<true, count>(in, out, {in[0], false}, op, last...);
    }
    template <int count, class Op, class... Last, class = IfOperator<Op>>
    CUEMU_INLINE void InclusiveScan(T (&in)[count], T (&out)[count], T initial, Op op,
                                    Last &...last) {
        scan<true, count>(in, out, {initial, true}, op, last...);
    }
    template <class Op, class... Last, class = IfOperator<Op>>
    CUEMU_INLINE void ExclusiveScan(T in, T &out, T initial, Op op, Last &...last) {
        scan<false, 1>(&in, &out, {initial, true}, op, last...);
    }
    template <int count, class Op, class... Last, class = IfOperator<Op>>
    CUEMU_INLINE void ExclusiveScan(T (&in)[count], T (&out)[count], T initial, Op op,
                                    Last &...last) {
        scan<false, count>(in, out, {initial, true}, op, last...);
    }
    template <class Op, class... Last, class = IfOperator<Op>>
    CUEMU_INLINE void ExclusiveScan(T in, T &out, Op op, Last &...last) {
        scan<false, 1>(&in, &out, {in, false}, op, last...);
    }
    template <int count, class Op, class... Last, class = IfOperator<Op>>
    CUEMU_INLINE void ExclusiveScan(T (&in)[count], T (&out)[count], Op op, Last &...last) {
        scan<false, count>(in, out, {in[0], false}, op, last...);
    }
    template <class In, class Out, class... Last>
    CUEMU_INLINE void InclusiveSum(In &&in, Out &out, Last &...last) {
        InclusiveScan(in, out, Sum(), last...);
    }
    template <class In, class Out, class... Last>
    CUEMU_INLINE void ExclusiveSum(In &&in, Out &out, Last &...last) {
        ExclusiveScan(in, out, T(), Sum(), last...);
    }
};

} // namespace cub

#endif
