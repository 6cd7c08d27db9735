// What CUB's device-wide calls share: the caller brings the scratch memory, after asking how much.
#ifndef CUEMU_CUB_CALLS_H
#define CUEMU_CUB_CALLS_H

#include "../../cub/util_type.cuh"
#include "../algorithms.h"

#include <iterator>

namespace cuemu {

template <class Iterator> using ValueOf = typename std::iterator_traits<Iterator>::value_type;

// An iterator that only writes has no value type.
template <class Out, class In>
using OutputOf = std::conditional_t<std::is_void_v<ValueOf<Out>>, ValueOf<In>, ValueOf<Out>>;

template <class Op, class A, class B>
using ResultOf = std::decay_t<std::invoke_result_t<Op &, A, B>>;

template <class Iterator> auto valuesOf(Iterator items) {
    return [items](size_t i) mutable -> ValueOf<Iterator> { return *(items + ptrdiff_t(i)); };
}

template <class Steps>
cudaError_t callCub(const char *name, void *scratch, size_t &bytes, cudaStream_t stream,
                    Steps steps) {
    Job job = {name, stream};
    steps(job);
    if (!scratch) {
        bytes = job.scratchBytes + 1; // cudaMalloc would answer 0 bytes with another null pointer.
        return cudaSuccess;
    }
    if (bytes < job.scratchBytes) {
        cuemuScratchTooSmall(name, bytes, job.scratchBytes + 1);
        return cudaErrorInvalidValue;
    }
    job.start(scratch);
    steps(job);
    return job.error;
}

template <class Visit>
cudaError_t visitEach(const char *name, size_t n, cudaStream_t stream, Visit visit) {
    Job job = {name, stream};
    job.start(nullptr);
    job.forEach(n, visit);
    return job.error;
}

// Calls place(i, how many were kept before it) for each item that is kept, and `drop` likewise for
// the others. Stores how many were kept.
template <class Keep, class Place, class Drop, class Count>
void partition(Job &job, size_t n, Keep keep, Place place, Drop drop, Count count) {
    size_t *kept = job.take<size_t>(n);
    job.forEach(n, [=](size_t i) mutable { kept[i] = keep(i) ? 1 : 0; });
    inclusiveScan<size_t>(job, n, reader(kept), cub::Sum(), writer(kept));
    job.forEach(n, [=](size_t i) mutable {
        size_t before = i ? kept[i - 1] : 0;
        if (kept[i] != before)
            place(i, before);
        else
            drop(i, before);
    });
    job.forEach(1, [=](size_t) mutable { *count = n ? kept[n - 1] : 0; });
}

template <class Keep, class Place, class Count>
void select(Job &job, size_t n, Keep keep, Place place, Count count) {
    partition(
        job, n, keep, place, [](size_t, size_t) {}, count);
}

template <class Keys, class Same = cub::Equality> auto startsOfRuns(Keys keys, Same same = {}) {
    return [same, key = valuesOf(keys)](size_t i) mutable {
        return i == 0 || !same(key(i - 1), key(i));
    };
}

// Reduces the values of each run of equal keys. The thread at a run's start walks all of it.
template <class T, class Keys, class KeysOut, class Read, class Out, class Count, class Op>
void reduceRuns(Job &job, size_t n, Keys keysIn, KeysOut keysOut, Read read, Out out, Count runs,
                Op op) {
    auto key = valuesOf(keysIn);
    auto starts = startsOfRuns(keysIn);
    auto place = [=](size_t i, size_t run) mutable {
        writer(keysOut)(run, key(i));
        T total = read(i);
        while (++i < n && !starts(i))
            total = op(total, read(i));
        writer(out)(run, total);
    };
    select(job, n, starts, place, runs);
}

} // namespace cuemu

// The body of a form of a call that is missing. T is one of its template's parameters.
#define CUEMU_REFUSE_PART(T, part)                                                                 \
    static_assert(!sizeof(T), "cuemu does not support this part of CUB (" part ")");               \
    return cudaErrorNotSupported

#endif
