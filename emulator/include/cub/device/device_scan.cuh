// cub::DeviceScan. The output may be the input.
#ifndef CUEMU_CUB_DEVICE_SCAN_H
#define CUEMU_CUB_DEVICE_SCAN_H

#include "../../cuemu/cub/calls.h"

namespace cub {

class DeviceScan {
    // Calls visit(i, total of the items before i in its run of equal keys or null, total with i).
    template <class Total, class Keys, class In, class Op, class Same, class Visit>
    static cudaError_t scanRuns(void *scratch, size_t &bytes, Keys keys, In in, Op op, size_t n,
                                Same same, cudaStream_t stream, Visit visit) {
        using Part =
            KeyValuePair<bool, Total>; // Whether a run starts within it, and its last total.
        auto join = [op](const Part &a, const Part &b) mutable {
            return b.key ? b : Part(a.key, op(a.value, b.value));
        };
        return cuemu::callCub("cub::DeviceScan", scratch, bytes, stream, [&](cuemu::Job &job) {
            Part *items = job.take<Part>(n);
            job.forEach(n, [=, key = cuemu::valuesOf(keys)](size_t i) mutable {
                new (items + i) Part(i == 0 || !same(key(i - 1), key(i)), cuemu::valuesOf(in)(i));
            });
            cuemu::scan<Part>(job, n, cuemu::reader(items), join,
                              [=](size_t i, Part *before, Part &total) mutable {
                                  visit(i, items[i].key ? nullptr : &before->value, total.value);
                              });
        });
    }

  public:
    template <class In, class Out, class Op, class = cuemu::ValueOf<Out>>
    static cudaError_t InclusiveScan(void *scratch, size_t &bytes, In in, Out out, Op op, size_t n,
                                     cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, cuemu::ValueOf<In>, cuemu::ValueOf<In>>;
        return cuemu::callCub("cub::DeviceScan", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::inclusiveScan<Total>(job, n, cuemu::valuesOf(in), op, cuemu::writer(out));
        });
    }

    template <class In, class Out, class Op, class T, class = cuemu::ValueOf<Out>>
    static cudaError_t ExclusiveScan(void *scratch, size_t &bytes, In in, Out out, Op op, T initial,
                                     size_t n, cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, T, cuemu::ValueOf<In>>;
        return cuemu::callCub("cub::DeviceScan", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::exclusiveScan<Total>(job, n, cuemu::valuesOf(in), initial, op,
                                        cuemu::writer(out));
        });
    }

    template <class In, class Out, class = cuemu::ValueOf<Out>>
    static cudaError_t InclusiveSum(void *scratch, size_t &bytes, In in, Out out, size_t n,
                                    cudaStream_t stream = nullptr) {
        return InclusiveScan(scratch, bytes, in, out, Sum(), n, stream);
    }

    template <class In, class Out, class = cuemu::ValueOf<Out>>
    static cudaError_t ExclusiveSum(void *scratch, size_t &bytes, In in, Out out, size_t n,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveScan(scratch, bytes, in, out, Sum(), cuemu::ValueOf<In>(), n, stream);
    }

    template <class In, class Out, class Op, class T>
    static cudaError_t InclusiveScanInit(void *scratch, size_t &bytes, In in, Out out, Op op,
                                         T initial, size_t n, cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, T, cuemu::ValueOf<In>>;
        auto write = [=](size_t i, Total &total) mutable {
            cuemu::writer(out)(i, Total(op(initial, total)));
        };
        return cuemu::callCub("cub::DeviceScan", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::inclusiveScan<Total>(job, n, cuemu::valuesOf(in), op, write);
        });
    }

    template <class Data, class Op>
    static cudaError_t InclusiveScan(void *scratch, size_t &bytes, Data data, Op op, size_t n,
                                     cudaStream_t stream = nullptr) {
        return InclusiveScan(scratch, bytes, data, data, op, n, stream);
    }

    template <class Data, class Op, class T, class = cuemu::ResultOf<Op, T, cuemu::ValueOf<Data>>>
    static cudaError_t ExclusiveScan(void *scratch, size_t &bytes, Data data, Op op, T initial,
                                     size_t n, cudaStream_t stream = nullptr) {
        return ExclusiveScan(scratch, bytes, data, data, op, initial, n, stream);
    }

    template <class Data>
    static cudaError_t InclusiveSum(void *scratch, size_t &bytes, Data data, size_t n,
                                    cudaStream_t stream = nullptr) {
        return InclusiveSum(scratch, bytes, data, data, n, stream);
    }

    template <class Data>
    static cudaError_t ExclusiveSum(void *scratch, size_t &bytes, Data data, size_t n,
                                    cudaStream_t stream = nullptr) {
        return ExclusiveSum(scratch, bytes, data, data, n, stream);
    }

    template <class Keys, class In, class Out, class Op, class Same = Equality>
    static cudaError_t InclusiveScanByKey(void *scratch, size_t &bytes, Keys keys, In in, Out out,
                                          Op op, size_t n, Same same = {},
                                          cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, cuemu::ValueOf<In>, cuemu::ValueOf<In>>;
        auto store = [out](size_t i, Total *, Total &total) mutable {
            cuemu::writer(out)(i, total);
        };
        return scanRuns<Total>(scratch, bytes, keys, in, op, n, same, stream, store);
    }

    template <class Keys, class In, class Out, class Op, class T, class Same = Equality>
    static cudaError_t ExclusiveScanByKey(void *scratch, size_t &bytes, Keys keys, In in, Out out,
                                          Op op, T initial, size_t n, Same same = {},
                                          cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, T, cuemu::ValueOf<In>>;
        auto store = [=](size_t i, Total *before, Total &) mutable {
            cuemu::writer(out)(i, before ? Total(op(initial, *before)) : Total(initial));
        };
        return scanRuns<Total>(scratch, bytes, keys, in, op, n, same, stream, store);
    }

    template <class Keys, class In, class Out, class Same = Equality>
    static cudaError_t InclusiveSumByKey(void *scratch, size_t &bytes, Keys keys, In in, Out out,
                                         size_t n, Same same = {}, cudaStream_t stream = nullptr) {
        return InclusiveScanByKey(scratch, bytes, keys, in, out, Sum(), n, same, stream);
    }

    template <class Keys, class In, class Out, class Same = Equality>
    static cudaError_t ExclusiveSumByKey(void *scratch, size_t &bytes, Keys keys, In in, Out out,
                                         size_t n, Same same = {}, cudaStream_t stream = nullptr) {
        return ExclusiveScanByKey(scratch, bytes, keys, in, out, Sum(), cuemu::ValueOf<In>(), n,
                                  same, stream);
    }
};

} // namespace cub

#endif
