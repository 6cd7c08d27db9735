// cuda::barrier for kernels. It is made of atomics and fences, so the checks know what it orders:
// what a thread did before its arrival, and what any does after its wait.
#ifndef CUEMU_ASYNC_BARRIER_H
#define CUEMU_ASYNC_BARRIER_H

#include "atomics.h"
#include "threads.h"
#include "warps.h"

#include <cuda/atomic>
#include <new>
#if __has_include(<cuda/__memory/aligned_size.h>) // It moved in CCCL 3.1.
#include <cuda/__memory/aligned_size.h>
#else
#include <cuda/__barrier/aligned_size.h>
#endif

namespace cuda {

struct cuemuNoCompletion {
    __device__ void operator()() const {}
};

template <thread_scope, class Completion = cuemuNoCompletion> class barrier {
    int expected, missing;
    unsigned phase;
    Completion completion;

    __device__ unsigned currentPhase() const {
        return atomicAdd(const_cast<unsigned *>(&phase), 0u);
    }

  public:
    using arrival_token = uint64_t;

    barrier() = default;
    barrier(const barrier &) = delete;
    __host__ __device__ barrier(ptrdiff_t threads, Completion completion = Completion())
        : expected(int(threads)), missing(int(threads)), phase(0), completion(completion) {}
    friend __host__ __device__ void init(barrier *place, ptrdiff_t threads,
                                         Completion completion = Completion()) {
        new (place) barrier(threads, completion);
    }

    // The copies that this thread has started land now.
    __device__ arrival_token arrive(ptrdiff_t count = 1) {
        cuemuPipelineCommit();
        cuemuPipelineWait(0);
        unsigned token = currentPhase();
        __threadfence();
        if (atomicSub(&missing, int(count)) == count) {
            __threadfence();
            completion();
            atomicExch(&missing, atomicAdd(&expected, 0));
            __threadfence();
            atomicAdd(&phase, 1u);
        }
        return token;
    }
    __device__ void wait_parity(bool isOdd) const {
        while (currentPhase() % 2 == isOdd) {
        }
        __threadfence();
    }
    __device__ void wait(arrival_token &&token) const {
        while (currentPhase() == token) {
        }
        __threadfence();
    }
    __device__ void arrive_and_wait() {
        wait(arrive());
    }
    __device__ void arrive_and_drop() {
        atomicSub(&expected, 1);
        arrive();
    }
};

template <class Group, class Size, thread_scope scope, class Completion>
CUEMU_INLINE void memcpy_async(const Group &group, void *to, const void *from, Size bytes,
                               barrier<scope, Completion> &) {
    cuemuGroupCopy(to, from, bytes, group.thread_rank(), group.size());
}

template <class Size, thread_scope scope, class Completion>
CUEMU_INLINE void memcpy_async(void *to, const void *from, Size bytes,
                               barrier<scope, Completion> &) {
    cuemuGroupCopy(to, from, bytes, 0, 1);
}

} // namespace cuda

#endif
