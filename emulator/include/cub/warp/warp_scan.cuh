// cub::WarpScan. A last argument, if there is one, receives the total of the group.
#ifndef CUEMU_CUB_WARP_SCAN_H
#define CUEMU_CUB_WARP_SCAN_H

#include "../../cuemu/cub/lanes.h"

namespace cub {

template <class T, int width = 32> class WarpScan {
    cuemu::Lanes lanes = cuemu::Lanes::inGroupsOf(width);

  public:
    struct TempStorage {
        char unused;
    };
    CUEMU_INLINE WarpScan(TempStorage &) {}

    CUEMU_INLINE T Broadcast(T value, unsigned lane) {
        return lanes.from(int(lane), value);
    }

    template <class Op> CUEMU_INLINE void InclusiveScan(T in, T &out, Op op) {
        out = lanes.scan(in, op);
    }
    template <class Op> CUEMU_INLINE void InclusiveScan(T in, T &out, Op op, T &total) {
        out = lanes.scan(in, op);
        total = Broadcast(out, width - 1);
    }
    template <class Op, class... Total, class = std::enable_if_t<std::is_invocable_v<Op, T, T>>>
    CUEMU_INLINE void InclusiveScan(T in, T &out, T initial, Op op, Total &...total) {
        InclusiveScan(in, out, op, total...);
        out = op(initial, out);
    }
    template <class... Total> CUEMU_INLINE void InclusiveSum(T in, T &out, Total &...total) {
        InclusiveScan(in, out, Sum(), total...);
    }

    // With no initial value, the first lane's result is not defined.
    template <class Op> CUEMU_INLINE void ExclusiveScan(T in, T &out, Op op) {
        out = lanes.previous(lanes.scan(in, op));
    }
    template <class Op> CUEMU_INLINE void ExclusiveScan(T in, T &out, Op op, T &total) {
        InclusiveScan(in, out, op, total);
        out = lanes.previous(out);
    }
    template <class Op, class... Total, class = std::enable_if_t<std::is_invocable_v<Op, T, T>>>
    CUEMU_INLINE void ExclusiveScan(T in, T &out, T initial, Op op, Total &...total) {
        ExclusiveScan(in, out, op, total...);
        out = lanes.own ? T(op(initial, out)) : initial;
    }
    template <class... Total> CUEMU_INLINE void ExclusiveSum(T in, T &out, Total &...total) {
        ExclusiveScan(in, out, T(), Sum(), total...);
    }

    template <class Op> CUEMU_INLINE void Scan(T in, T &inclusive, T &exclusive, Op op) {
        inclusive = lanes.scan(in, op);
        exclusive = lanes.previous(inclusive);
    }
    template <class Op> CUEMU_INLINE void Scan(T in, T &inclusive, T &exclusive, T initial, Op op) {
        inclusive = op(initial, lanes.scan(in, op));
        exclusive = lanes.previous(inclusive);
        if (lanes.own == 0)
            exclusive = initial;
    }
};

} // namespace cub

#endif
