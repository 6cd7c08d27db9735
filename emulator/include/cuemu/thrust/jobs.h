// Runs the steps of one Thrust algorithm, and turns its iterators into functions of an index.
#ifndef CUEMU_THRUST_JOBS_H
#define CUEMU_THRUST_JOBS_H

#include "../algorithms.h"

#include <thrust/detail/raw_reference_cast.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {

template <class Iterator> using ValueOf = typename std::iterator_traits<Iterator>::value_type;

// A plain pointer, where there is one. That is quicker, and lets a copy be a cudaMemcpy.
template <class Iterator> auto unwrap(Iterator items) {
    if constexpr (thrust::is_contiguous_iterator_v<Iterator> && !std::is_pointer_v<Iterator>)
        return thrust::raw_pointer_cast(&*items);
    else
        return items;
}

template <class Iterator> auto valuesOf(Iterator iterator) {
    return [items = unwrap(iterator)](size_t i) mutable -> ValueOf<Iterator> {
        return thrust::raw_reference_cast(*(items + ptrdiff_t(i)));
    };
}

template <class Iterator> auto writerOf(Iterator items) {
    return cuemu::writer(unwrap(items));
}

// Device memory that lasts to the end of a scope.
template <class T> struct Temporary {
    T *items;
    explicit Temporary(size_t n)
        : items(n ? static_cast<T *>(allocateIn(Place::device, "Thrust's memory", n * sizeof(T)))
                  : nullptr) {}
    Temporary(const Temporary &) = delete;
    ~Temporary() {
        if (items)
            release(Place::device, items);
    }
};

template <class Steps> void runJob(detail::par_t settings, const char *name, Steps steps) {
    cuemu::Job job = {name, settings.stream};
    steps(job);
    Temporary<char> scratch(job.scratchBytes);
    job.start(scratch.items);
    steps(job);
    throwOnError(job.error, name);
    if (!cuemuInKernel() && (settings.waits || scratch.items))
        throwOnError(cudaStreamSynchronize(settings.stream), name);
}

inline void copyAndWait(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                        cudaStream_t stream) {
    if (bytes == 0)
        return;
    if (cuemuInKernel()) {
        memcpy(to, from, bytes);
        return;
    }
    throwOnError(cudaMemcpyAsync(to, from, bytes, kind, stream), "thrust::copy");
    throwOnError(cudaStreamSynchronize(stream), "thrust::copy");
}

template <class T> T fetch(const T *address, cudaStream_t stream) {
    if (cuemuInKernel())
        return *address;
    alignas(T) char bytes[sizeof(T)];
    copyAndWait(bytes, address, sizeof(T), cudaMemcpyDeviceToHost, stream);
    return *reinterpret_cast<T *>(bytes);
}

} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
