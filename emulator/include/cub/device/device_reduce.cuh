// cub::DeviceReduce.
#ifndef CUEMU_CUB_DEVICE_REDUCE_H
#define CUEMU_CUB_DEVICE_REDUCE_H

#include "../../cuemu/cub/calls.h"

namespace cub {

class DeviceReduce {
    template <class Total, class Read, class Op, class Initial, class Finish>
    static cudaError_t run(void *scratch, size_t &bytes, Read read, size_t n, Op op,
                           Initial initial, Finish finish, cudaStream_t stream) {
        return cuemu::callCub("cub::DeviceReduce", scratch, bytes, stream, [&](cuemu::Job &job) {
            job.forEach(n == 0, [=](size_t) mutable { finish(initial); });
            cuemu::reduce<Total>(job, n, read, op,
                                 [=](Total &total) mutable { finish(op(initial, total)); });
        });
    }

    // The place and the value of the first extreme item.
    template <class In, class Op, class Finish>
    static cudaError_t find(void *scratch, size_t &bytes, In in, size_t n, Op op,
                            cuemu::ValueOf<In> ifEmpty, Finish finish, cudaStream_t stream) {
        using Pair = KeyValuePair<int64_t, cuemu::ValueOf<In>>;
        auto read = [value = cuemu::valuesOf(in)](size_t i) mutable {
            return Pair{int64_t(i), value(i)};
        };
        return cuemu::callCub("cub::DeviceReduce", scratch, bytes, stream, [&](cuemu::Job &job) {
            job.forEach(n == 0, [=](size_t) mutable { finish(Pair{1, ifEmpty}); });
            cuemu::reduce<Pair>(job, n, read, op, finish);
        });
    }

    template <class In> using Limits = cuemu::Limits<cuemu::ValueOf<In>>;

  public:
    template <class In, class Out, class Op, class Transform, class T>
    static cudaError_t TransformReduce(void *scratch, size_t &bytes, In in, Out out, size_t n,
                                       Op op, Transform transform, T initial,
                                       cudaStream_t stream = nullptr) {
        auto read = [=, value = cuemu::valuesOf(in)](size_t i) mutable {
            return transform(value(i));
        };
        return run<cuemu::ResultOf<Op, T, decltype(read(0))>>(
            scratch, bytes, read, n, op, initial,
            [out](const auto &total) mutable { *out = total; }, stream);
    }

    template <class In, class Out, class Op, class T>
    static cudaError_t Reduce(void *scratch, size_t &bytes, In in, Out out, size_t n, Op op,
                              T initial, cudaStream_t stream = nullptr) {
        return TransformReduce(
            scratch, bytes, in, out, n, op, [](auto value) { return value; }, initial, stream);
    }

    template <class In, class Out>
    static cudaError_t Sum(void *scratch, size_t &bytes, In in, Out out, size_t n,
                           cudaStream_t stream = nullptr) {
        return Reduce(scratch, bytes, in, out, n, cub::Sum(), cuemu::OutputOf<Out, In>(), stream);
    }

#define CUEMU_DEFINE_EXTREME(name, ifEmpty)                                                        \
    template <class In, class Out>                                                                 \
    static cudaError_t name(void *scratch, size_t &bytes, In in, Out out, size_t n,                \
                            cudaStream_t stream = nullptr) {                                       \
        return Reduce(scratch, bytes, in, out, n, cub::name(), Limits<In>::ifEmpty(), stream);     \
    }                                                                                              \
    template <class In, class Out>                                                                 \
    static cudaError_t Arg##name(void *scratch, size_t &bytes, In in, Out out, int n,              \
                                 cudaStream_t stream = nullptr) {                                  \
        using Result = cuemu::ValueOf<Out>;                                                        \
        auto finish = [out](const auto &found) mutable {                                           \
            *out = Result{typename Result::Key(found.key), typename Result::Value(found.value)};   \
        };                                                                                         \
        return find(scratch, bytes, in, n, cub::Arg##name(), Limits<In>::ifEmpty(), finish,        \
                    stream);                                                                       \
    }                                                                                              \
    template <class In, class Out, class Index, class = cuemu::ValueOf<Index>>                     \
    static cudaError_t Arg##name(void *scratch, size_t &bytes, In in, Out out, Index index,        \
                                 int64_t n, cudaStream_t stream = nullptr) {                       \
        auto finish = [out, index](const auto &found) mutable {                                    \
            *out = found.value;                                                                    \
            *index = found.key;                                                                    \
        };                                                                                         \
        return find(scratch, bytes, in, n, cub::Arg##name(), Limits<In>::ifEmpty(), finish,        \
                    stream);                                                                       \
    }
    CUEMU_DEFINE_EXTREME(Min, max)
    CUEMU_DEFINE_EXTREME(Max, lowest)

    template <class Keys, class KeysOut, class In, class Out, class Count, class Op>
    static cudaError_t ReduceByKey(void *scratch, size_t &bytes, Keys keys, KeysOut keysOut, In in,
                                   Out out, Count runs, Op op, size_t n,
                                   cudaStream_t stream = nullptr) {
        using Total = cuemu::ResultOf<Op, cuemu::OutputOf<Out, In>, cuemu::ValueOf<In>>;
        return cuemu::callCub("cub::DeviceReduce", scratch, bytes, stream, [&](cuemu::Job &job) {
            cuemu::reduceRuns<Total>(job, n, keys, keysOut, cuemu::valuesOf(in), out, runs, op);
        });
    }
};

} // namespace cub

#endif
