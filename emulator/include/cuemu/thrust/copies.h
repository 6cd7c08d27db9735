// Copies between the host and the device: of ranges, and of the one element that d_v[i] names.
#ifndef CUEMU_THRUST_COPIES_H
#define CUEMU_THRUST_COPIES_H

#include "jobs.h"

#include <memory>
#include <thrust/system/cpp/detail/execution_policy.h>
#include <vector>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {

// The system of a call with iterators on both sides, in the order of its arguments. It has nothing
// but copies, so any other such call does not compile, as with nvcc.
template <bool deviceFirst> struct Crossing : thrust::execution_policy<Crossing<deviceFirst>> {};

template <class A, class B>
Crossing<true> select_system(const execution_policy<A> &, const cpp::execution_policy<B> &) {
    return {};
}

template <class A, class B>
Crossing<false> select_system(const cpp::execution_policy<A> &, const execution_policy<B> &) {
    return {};
}

template <class Iterator, class T>
inline constexpr bool pointsTo =
    std::is_convertible_v<decltype(unwrap(std::declval<Iterator>())), const T *>
        &&std::is_same_v<ValueOf<Iterator>, T> &&std::is_trivially_copyable_v<T>;

template <class T, class Out> Out upload(const T *from, size_t n, Out out) {
    if constexpr (pointsTo<Out, T>) {
        copyAndWait(unwrap(out), from, n * sizeof(T), cudaMemcpyHostToDevice, nullptr);
    } else {
        Temporary<T> staged(n);
        copyAndWait(staged.items, from, n * sizeof(T), cudaMemcpyHostToDevice, nullptr);
        runJob(par, "thrust::copy", [&](cuemu::Job &job) {
            job.forEach(n, [items = staged.items, write = writerOf(out)](size_t i) mutable {
                write(i, items[i]);
            });
        });
    }
    return out + ptrdiff_t(n);
}

template <class In, class Out> Out copy(Crossing<false> &, In first, In last, Out out) {
    using T = ValueOf<In>;
    if constexpr (pointsTo<In, T>) {
        return first == last ? out : upload(unwrap(first), size_t(last - first), out);
    } else {
        struct Item { // std::vector<bool> would pack its items.
            T value;
        };
        std::vector<Item> items;
        for (; first != last; ++first)
            items.push_back({T(*first)});
        return upload(reinterpret_cast<T *>(items.data()), items.size(), out);
    }
}

template <class In, class Out> Out copy(Crossing<true> &, In first, In last, Out out) {
    using T = ValueOf<In>;
    size_t n = size_t(last - first);
    if (n == 0)
        return out;
    if constexpr (pointsTo<In, T> && pointsTo<Out, T>) {
        copyAndWait(unwrap(out), unwrap(first), n * sizeof(T), cudaMemcpyDeviceToHost, nullptr);
        return out + ptrdiff_t(n);
    } else {
        Temporary<T> staged(n);
        runJob(par, "thrust::copy", [&](cuemu::Job &job) {
            job.forEach(n, [items = staged.items, read = valuesOf(first)](size_t i) mutable {
                new (items + i) T(read(i));
            });
        });
        struct Bytes {
            alignas(T) char bytes[sizeof(T)];
        };
        std::vector<Bytes> items(n);
        copyAndWait(items.data(), staged.items, n * sizeof(T), cudaMemcpyDeviceToHost, nullptr);
        for (Bytes &item : items) {
            *out = reinterpret_cast<T &>(item);
            ++out;
        }
        return out;
    }
}

template <bool deviceFirst, class In, class Size, class Out>
Out copy_n(Crossing<deviceFirst> &crossing, In first, Size n, Out out) {
    return system::cuda::copy(crossing, first, std::next(first, ptrdiff_t(n)), out);
}

template <class Derived, class Pointer>
ValueOf<Pointer> get_value(execution_policy<Derived> &policy, Pointer pointer) {
    return fetch(thrust::raw_pointer_cast(pointer), settingsOf(policy).stream);
}

template <class Derived, class To, class From>
void assign_value(execution_policy<Derived> &policy, To to, From from) {
    runJob(settingsOf(policy), "thrust::copy", [&](cuemu::Job &job) {
        job.forEach(1, [to = unwrap(to), from = unwrap(from)](size_t) { *to = *from; });
    });
}

template <bool toDevice, class To, class From>
void assign_value(Crossing<toDevice> &, To to, From from) {
    if (cuemuInKernel())
        *unwrap(to) = *unwrap(from);
    else if constexpr (toDevice)
        upload(unwrap(from), 1, to);
    else
        *unwrap(to) = fetch(unwrap(from), nullptr);
}

template <class Derived, class A, class B>
void iter_swap(execution_policy<Derived> &policy, A a, B b) {
    runJob(settingsOf(policy), "thrust::swap", [&](cuemu::Job &job) {
        job.forEach(1, [a = unwrap(a), b = unwrap(b)](size_t) { std::swap(*a, *b); });
    });
}

} // namespace system::cuda
THRUST_NAMESPACE_END

#endif
