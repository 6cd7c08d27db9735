// cub::DeviceSelect: copies some items, in their order, and stores how many.
#ifndef CUEMU_CUB_DEVICE_SELECT_H
#define CUEMU_CUB_DEVICE_SELECT_H

#include "../../cuemu/cub/calls.h"

namespace cub {

class DeviceSelect {
    template <class In, class Out> static auto mover(In in, Out out) {
        return [read = cuemu::valuesOf(in),
                write = cuemu::writer(out)](size_t i, size_t to) mutable { write(to, read(i)); };
    }

    template <class Count, class Keep, class Place>
    static cudaError_t run(void *scratch, size_t &bytes, Count count, size_t n, Keep keep,
                           Place place, cudaStream_t stream) {
        return cuemu::callCub("cub::DeviceSelect", scratch, bytes, stream,
                              [&](cuemu::Job &job) { cuemu::select(job, n, keep, place, count); });
    }

    template <class Flags, class Test> static auto passing(Flags flags, Test test) {
        return [test, read = cuemu::valuesOf(flags)](size_t i) mutable { return test(read(i)); };
    }

    struct IsSet {
        template <class Flag> bool operator()(const Flag &flag) const {
            return bool(flag);
        }
    };

  public:
    template <class In, class Flags, class Out, class Count, class Test,
              class = cuemu::ValueOf<Count>>
    static cudaError_t FlaggedIf(void *scratch, size_t &bytes, In in, Flags flags, Out out,
                                 Count count, size_t n, Test test, cudaStream_t stream = nullptr) {
        return run(scratch, bytes, count, n, passing(flags, test), mover(in, out), stream);
    }

    template <class In, class Flags, class Out, class Count, class = cuemu::ValueOf<Count>>
    static cudaError_t Flagged(void *scratch, size_t &bytes, In in, Flags flags, Out out,
                               Count count, size_t n, cudaStream_t stream = nullptr) {
        return FlaggedIf(scratch, bytes, in, flags, out, count, n, IsSet(), stream);
    }

    template <class In, class Out, class Count, class Test, class = cuemu::ValueOf<Count>>
    static cudaError_t If(void *scratch, size_t &bytes, In in, Out out, Count count, size_t n,
                          Test test, cudaStream_t stream = nullptr) {
        return FlaggedIf(scratch, bytes, in, in, out, count, n, test, stream);
    }

    // The same three, in place.
    template <class Data, class Flags, class Count, class Test>
    static cudaError_t FlaggedIf(void *scratch, size_t &bytes, Data data, Flags flags, Count count,
                                 size_t n, Test test, cudaStream_t stream = nullptr) {
        return cuemu::callCub("cub::DeviceSelect", scratch, bytes, stream, [&](cuemu::Job &job) {
            auto *items = cuemu::copyOf<cuemu::ValueOf<Data>>(job, n, cuemu::valuesOf(data));
            cuemu::select(job, n, passing(flags, test), mover(items, data), count);
        });
    }

    template <class Data, class Flags, class Count>
    static cudaError_t Flagged(void *scratch, size_t &bytes, Data data, Flags flags, Count count,
                               size_t n, cudaStream_t stream = nullptr) {
        return FlaggedIf(scratch, bytes, data, flags, count, n, IsSet(), stream);
    }

    template <class Data, class Count, class Test>
    static cudaError_t If(void *scratch, size_t &bytes, Data data, Count count, size_t n, Test test,
                          cudaStream_t stream = nullptr) {
        return FlaggedIf(scratch, bytes, data, data, count, n, test, stream);
    }

    template <class In, class Out, class Count>
    static cudaError_t Unique(void *scratch, size_t &bytes, In in, Out out, Count count, size_t n,
                              cudaStream_t stream = nullptr) {
        return run(scratch, bytes, count, n, cuemu::startsOfRuns(in), mover(in, out), stream);
    }

    template <class Keys, class In, class KeysOut, class Out, class Count, class Same,
              class = std::enable_if_t<!std::is_convertible_v<Same, cudaStream_t>>>
    static cudaError_t UniqueByKey(void *scratch, size_t &bytes, Keys keys, In in, KeysOut keysOut,
                                   Out out, Count count, size_t n, Same same,
                                   cudaStream_t stream = nullptr) {
        auto place = [key = mover(keys, keysOut), value = mover(in, out)](size_t i,
                                                                          size_t to) mutable {
            key(i, to);
            value(i, to);
        };
        return run(scratch, bytes, count, n, cuemu::startsOfRuns(keys, same), place, stream);
    }

    template <class Keys, class In, class KeysOut, class Out, class Count>
    static cudaError_t UniqueByKey(void *scratch, size_t &bytes, Keys keys, In in, KeysOut keysOut,
                                   Out out, Count count, size_t n, cudaStream_t stream = nullptr) {
        return UniqueByKey(scratch, bytes, keys, in, keysOut, out, count, n, Equality(), stream);
    }
};

} // namespace cub

#endif
