// cub::BlockExchange: each thread puts its items in shared memory, and takes others out.
#ifndef CUEMU_CUB_BLOCK_EXCHANGE_H
#define CUEMU_CUB_BLOCK_EXCHANGE_H

#include "../../cuemu/cub/lanes.h"

namespace cub {

template <class T, int x, int count, bool inSlices = false, int y = 1, int z = 1>
class BlockExchange : public cuemu::Collective<Slots<T, x * y * z * count>> {
    enum Order { BLOCKED, STRIPED };

    CUEMU_INLINE int placeOf(Order order, int i) const {
        return order == STRIPED ? i * x * y * z + this->thread() : this->thread() * count + i;
    }
    template <class Rank> static CUEMU_INLINE int placeOf(const Rank *ranks, int i) {
        return int(ranks[i]);
    }

    template <class Places, class Out>
    CUEMU_INLINE void exchange(const T *in, Places places, Out *out, Order order) {
        for (int i = 0; i < count; i++)
            this->storage[placeOf(places, i)] = in[i];
        __syncthreads();
        for (int i = 0; i < count; i++)
            out[i] = this->storage[placeOf(order, i)];
    }

  public:
    using BlockExchange::Collective::Collective;

#define CUEMU_DEFINE_EXCHANGES(name, scatter, from, to)                                            \
    template <class Out> CUEMU_INLINE void name(const T(&in)[count], Out(&out)[count]) {           \
        exchange(in, from, out, to);                                                               \
    }                                                                                              \
    CUEMU_INLINE void name(T(&items)[count]) {                                                     \
        exchange(items, from, items, to);                                                          \
    }                                                                                              \
    template <class Out, class Rank>                                                               \
    CUEMU_INLINE void scatter(const T(&in)[count], Out(&out)[count], Rank(&ranks)[count]) {        \
        exchange(in, ranks, out, to);                                                              \
    }                                                                                              \
    template <class Rank> CUEMU_INLINE void scatter(T(&items)[count], Rank(&ranks)[count]) {       \
        exchange(items, ranks, items, to);                                                         \
    }
    CUEMU_DEFINE_EXCHANGES(StripedToBlocked, ScatterToBlocked, STRIPED, BLOCKED)
    CUEMU_DEFINE_EXCHANGES(BlockedToStriped, ScatterToStriped, BLOCKED, STRIPED)
};

} // namespace cub

#endif
