// cuda::pipeline. A thread's own is its list of asynchronous copies. One that a group shares has
// two barriers for each stage, and a producer's copies land when it commits them.
#ifndef CUEMU_ASYNC_PIPELINE_H
#define CUEMU_ASYNC_PIPELINE_H

#include "async_barrier.h"

namespace cuda {

enum class pipeline_role { producer, consumer };

template <thread_scope scope> struct cuemuStage { barrier<scope> filled, emptied; };

template <thread_scope scope, uint8_t count> struct pipeline_shared_state {
    cuemuStage<scope> stages[count];
    unsigned producers;
};

template <thread_scope scope> struct pipeline {
    cuemuStage<scope> *stages;
    unsigned count, produced, consumed;

    __device__ void producer_acquire() {
        if (produced >= count)
            stages[produced % count].emptied.wait_parity((produced / count - 1) % 2);
    }
    __device__ void producer_commit() {
        stages[produced++ % count].filled.arrive();
    }
    __device__ void consumer_wait() {
        stages[consumed % count].filled.wait_parity(consumed / count % 2);
    }
    __device__ void consumer_release() {
        stages[consumed++ % count].emptied.arrive();
    }
};

template <> struct pipeline<thread_scope_thread> {
    size_t pending = 0; // Stages that were committed and not yet released.

    CUEMU_INLINE void producer_acquire() {}
    CUEMU_INLINE void producer_commit() {
        cuemuPipelineCommit();
        pending++;
    }
    CUEMU_INLINE void consumer_wait() {
        cuemuPipelineWait(pending ? pending - 1 : 0);
    }
    CUEMU_INLINE void consumer_release() {
        pending -= pending > 0;
    }
};

CUEMU_INLINE pipeline<thread_scope_thread> make_pipeline() {
    return {};
}

template <uint8_t leftPending>
CUEMU_INLINE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &own) {
    cuemuPipelineWait(leftPending);
    own.pending = leftPending;
}

template <class Group, thread_scope scope, uint8_t count>
__device__ pipeline<scope> cuemuStartPipeline(const Group &group,
                                              pipeline_shared_state<scope, count> *state,
                                              size_t producers, size_t consumers) {
    for (size_t i = group.thread_rank(); i < count; i += group.size()) {
        init(&state->stages[i].filled, ptrdiff_t(producers));
        init(&state->stages[i].emptied, ptrdiff_t(consumers));
    }
    group.sync();
    return {state->stages, count, 0, 0};
}

template <class Group, thread_scope scope, uint8_t count>
__device__ pipeline<scope> make_pipeline(const Group &group,
                                         pipeline_shared_state<scope, count> *state) {
    return cuemuStartPipeline(group, state, group.size(), group.size());
}

template <class Group, thread_scope scope, uint8_t count>
__device__ pipeline<scope>
make_pipeline(const Group &group, pipeline_shared_state<scope, count> *state, size_t producers) {
    return cuemuStartPipeline(group, state, producers, group.size() - producers);
}

template <class Group, thread_scope scope, uint8_t count>
__device__ pipeline<scope>
make_pipeline(const Group &group, pipeline_shared_state<scope, count> *state, pipeline_role role) {
    if (group.thread_rank() == 0)
        state->producers = 0;
    group.sync();
    atomicAdd(&state->producers, unsigned(role == pipeline_role::producer));
    group.sync();
    return make_pipeline(group, state, size_t(state->producers));
}

template <class Group, class Size, thread_scope scope>
CUEMU_INLINE void memcpy_async(const Group &group, void *to, const void *from, Size bytes,
                               pipeline<scope> &) {
    cuemuGroupCopy(to, from, bytes, group.thread_rank(), group.size());
}

template <class Size, thread_scope scope>
CUEMU_INLINE void memcpy_async(void *to, const void *from, Size bytes, pipeline<scope> &) {
    cuemuGroupCopy(to, from, bytes, 0, 1);
}

} // namespace cuda

#endif
