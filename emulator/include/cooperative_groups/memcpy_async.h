// A group copies together. What goes from global to shared memory lands only when it is waited for.
#ifndef CUEMU_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define CUEMU_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class Group, class T>
CUEMU_INLINE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
    cuemuGroupCopy(to, from, bytes, group.thread_rank(), group.size());
    cuemuPipelineCommit();
}

// This form counts elements, and copies as many as the shorter side has.
template <class Group, class T>
CUEMU_INLINE void memcpy_async(const Group &group, T *to, size_t toCount, const T *from,
                               size_t fromCount) {
    memcpy_async(group, to, from, (toCount < fromCount ? toCount : fromCount) * sizeof(T));
}

template <unsigned leftPending, class Group> CUEMU_INLINE void wait_prior(const Group &group) {
    cuemuPipelineWait(leftPending);
    group.sync();
}

template <class Group> CUEMU_INLINE void wait(const Group &group) {
    wait_prior<0>(group);
}

} // namespace cooperative_groups

#endif
