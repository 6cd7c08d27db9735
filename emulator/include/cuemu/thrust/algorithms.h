// The algorithms that Thrust leaves to a system. It makes all its others from these.
#ifndef CUEMU_THRUST_ALGORITHMS_H
#define CUEMU_THRUST_ALGORITHMS_H

#include "../number_limits.h"
#include "jobs.h"

#include <thrust/detail/seq.h>
#include <thrust/functional.h>

THRUST_NAMESPACE_BEGIN
namespace system::cuda {

template <class Derived, class In, class Size, class Function>
In for_each_n(execution_policy<Derived> &policy, In first, Size n, Function function) {
    if (n <= 0)
        return first;
    runJob(settingsOf(policy), "thrust::for_each", [&](cuemu::Job &job) {
        job.forEach(size_t(n), [items = unwrap(first), function](size_t i) mutable {
            function(thrust::raw_reference_cast(*(items + ptrdiff_t(i))));
        });
    });
    return first + ptrdiff_t(n);
}

template <class Derived, class In, class Function>
In for_each(execution_policy<Derived> &policy, In first, In last, Function function) {
    return system::cuda::for_each_n(policy, first, last - first, function);
}

// As on a GPU, totals have the type that `op` returns, and only the last becomes a T. Thrust's own
// versions of these three would cut each float to an int for an initial value of 0.
template <class Read, class T, class Op>
T totalOf(detail::par_t settings, size_t n, Read read, T initial, Op op) {
    using Total = std::decay_t<decltype(op(initial, read(0)))>;
    if (n == 0)
        return initial;
    Temporary<T> result(1);
    runJob(settings, "thrust::reduce", [&](cuemu::Job &job) {
        cuemu::reduce<Total>(job, n, read, op,
                             [to = result.items, initial, op](Total &total) mutable {
                                 new (to) T(op(initial, total));
                             });
    });
    return fetch(result.items, settings.stream);
}

template <class Derived, class In, class T, class Op>
T reduce(execution_policy<Derived> &policy, In first, In last, T initial, Op op) {
    return totalOf(settingsOf(policy), size_t(last - first), valuesOf(first), initial, op);
}

template <class Derived, class In, class Transform, class T, class Op>
T transform_reduce(execution_policy<Derived> &policy, In first, In last, Transform transform,
                   T initial, Op op) {
    auto read = [items = unwrap(first), transform](size_t i) mutable {
        return transform(thrust::raw_reference_cast(*(items + ptrdiff_t(i))));
    };
    return totalOf(settingsOf(policy), size_t(last - first), read, initial, op);
}

template <class Derived, class A, class B, class T, class Op, class Product>
T inner_product(execution_policy<Derived> &policy, A a, A aEnd, B b, T initial, Op op,
                Product product) {
    auto read = [left = valuesOf(a), right = valuesOf(b), product](size_t i) mutable {
        return product(left(i), right(i));
    };
    return totalOf(settingsOf(policy), size_t(aEnd - a), read, initial, op);
}

// A scan reads each item twice. A functor behind the iterator, which may draw random numbers or
// print, must still be called once.
template <class In> auto readOnce(cuemu::Job &job, In first, In last) {
    if constexpr (std::is_pointer_v<decltype(unwrap(first))>)
        return valuesOf(first);
    else
        return valuesOf(cuemu::copyOf<ValueOf<In>>(job, size_t(last - first), valuesOf(first)));
}

template <class Derived, class In, class Out, class Op>
Out inclusive_scan(execution_policy<Derived> &policy, In first, In last, Out out, Op op) {
    runJob(settingsOf(policy), "thrust::inclusive_scan", [&](cuemu::Job &job) {
        cuemu::inclusiveScan<ValueOf<In>>(job, size_t(last - first), readOnce(job, first, last), op,
                                          writerOf(out));
    });
    return out + (last - first);
}

template <class Derived, class In, class Out, class T, class Op>
Out inclusive_scan(execution_policy<Derived> &policy, In first, In last, Out out, T initial,
                   Op op) {
    using Total = std::decay_t<decltype(op(initial, valuesOf(first)(0)))>;
    runJob(settingsOf(policy), "thrust::inclusive_scan", [&](cuemu::Job &job) {
        cuemu::inclusiveScan<Total>(job, size_t(last - first), readOnce(job, first, last), op,
                                    [=, write = writerOf(out)](size_t i, Total &total) mutable {
                                        write(i, op(initial, total));
                                    });
    });
    return out + (last - first);
}

template <class Derived, class In, class Out, class T, class Op>
Out exclusive_scan(execution_policy<Derived> &policy, In first, In last, Out out, T initial,
                   Op op) {
    runJob(settingsOf(policy), "thrust::exclusive_scan", [&](cuemu::Job &job) {
        cuemu::exclusiveScan(job, size_t(last - first), readOnce(job, first, last), initial, op,
                             writerOf(out));
    });
    return out + (last - first);
}

template <class Less, template <class> class Order, class Key>
inline constexpr bool isOrder =
    std::is_same_v<Less, Order<Key>> || std::is_same_v<Less, Order<void>>;

// A GPU sorts plain numbers by their bits. That also gives NaN a place, which `<` does not.
template <class Key, class Less> auto orderOf(Less less) {
    constexpr bool rises =
        isOrder<Less, thrust::less, Key> || isOrder<Less, ::cuda::std::less, Key>;
    constexpr bool falls =
        isOrder<Less, thrust::greater, Key> || isOrder<Less, ::cuda::std::greater, Key>;
    constexpr bool isNumber = std::is_integral_v<Key> || cuemu::Limits<Key>::is_iec559;
    if constexpr (isNumber && sizeof(Key) <= 8 && (rises || falls))
        return cuemu::RadixOrder{falls, 0, 8 * sizeof(Key)};
    else
        return less;
}

template <class Derived, class Keys, class Less>
void stable_sort(execution_policy<Derived> &policy, Keys first, Keys last, Less less) {
    runJob(settingsOf(policy), "thrust::sort", [&](cuemu::Job &job) {
        cuemu::sort<ValueOf<Keys>>(job, size_t(last - first), valuesOf(first),
                                   orderOf<ValueOf<Keys>>(less), writerOf(first));
    });
}

template <class Derived, class Keys, class Values, class Less>
void stable_sort_by_key(execution_policy<Derived> &policy, Keys first, Keys last, Values values,
                        Less less) {
    size_t n = size_t(last - first);
    runJob(settingsOf(policy), "thrust::sort_by_key", [&](cuemu::Job &job) {
        size_t *origins = cuemu::sort<ValueOf<Keys>>(job, n, valuesOf(first),
                                                     orderOf<ValueOf<Keys>>(less), writerOf(first));
        cuemu::permute<ValueOf<Values>>(job, n, origins, valuesOf(values), writerOf(values));
    });
}

// A GPU leaves the items that fail the test in reverse order, where Thrust's own version is stable.
template <class Derived, class Items, class... StencilAndTest>
Items partitionBy(execution_policy<Derived> &policy, Items first, Items last,
                  StencilAndTest... rest) {
    Items middle = stable_partition(policy, first, last, rest...); // <thrust/partition.h> has it.
    size_t rejected = size_t(last - middle);
    runJob(settingsOf(policy), "thrust::partition", [&](cuemu::Job &job) {
        job.forEach(rejected / 2,
                    [=, read = valuesOf(middle), write = writerOf(middle)](size_t i) mutable {
                        ValueOf<Items> item = read(i);
                        write(i, read(rejected - 1 - i));
                        write(rejected - 1 - i, item);
                    });
    });
    return middle;
}

template <class Derived, class Items, class Test>
Items partition(execution_policy<Derived> &policy, Items first, Items last, Test test) {
    return partitionBy(policy, first, last, test);
}

template <class Derived, class Items, class Stencil, class Test>
Items partition(execution_policy<Derived> &policy, Items first, Items last, Stencil stencil,
                Test test) {
    return partitionBy(policy, first, last, stencil, test);
}

// One thread runs Thrust's own sequential version of these.
#define CUEMU_DEFINE_MERGING(name)                                                                 \
    template <class Derived, class A, class B, class Out, class Less>                              \
    Out name(execution_policy<Derived> &policy, A a, A aEnd, B b, B bEnd, Out out, Less less) {    \
        Temporary<ptrdiff_t> count(1);                                                             \
        runJob(settingsOf(policy), "thrust::" #name, [&](cuemu::Job &job) {                        \
            job.forEach(1, [=, count = count.items](size_t) {                                      \
                thrust::detail::seq_t sequential;                                                  \
                *count = name(sequential, a, aEnd, b, bEnd, out, less) - out;                      \
            });                                                                                    \
        });                                                                                        \
        return out + fetch(count.items, settingsOf(policy).stream);                                \
    }
CUEMU_DEFINE_MERGING(merge)
CUEMU_DEFINE_MERGING(set_difference)
CUEMU_DEFINE_MERGING(set_intersection)
CUEMU_DEFINE_MERGING(set_symmetric_difference)
CUEMU_DEFINE_MERGING(set_union)

} // namespace system::cuda

// With thrust::seq, a GPU's thread sorts by merging. Thrust would take it for the host here, and
// use a radix sort which, in CCCL 2.8 and 3.0, puts negative ints last.
namespace detail {
using Sequential = system::detail::sequential::execution_policy<seq_t>;

template <class Keys, class Less>
void stable_sort(seq_t &policy, Keys first, Keys last, Less less) {
    if (cuemuInKernel())
        stable_merge_sort(policy, first, last, less);
    else
        stable_sort(static_cast<Sequential &>(policy), first, last, less);
}

template <class Keys, class Values, class Less>
void stable_sort_by_key(seq_t &policy, Keys first, Keys last, Values values, Less less) {
    if (cuemuInKernel())
        stable_merge_sort_by_key(policy, first, last, values, less);
    else
        stable_sort_by_key(static_cast<Sequential &>(policy), first, last, values, less);
}
} // namespace detail
THRUST_NAMESPACE_END

#endif
