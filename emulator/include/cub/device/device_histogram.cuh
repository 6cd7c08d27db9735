// cub::DeviceHistogram, of one channel. Levels are the edges of the bins, so there is one more.
#ifndef CUEMU_CUB_DEVICE_HISTOGRAM_H
#define CUEMU_CUB_DEVICE_HISTOGRAM_H

#include "../../cuemu/atomics.h"
#include "../../cuemu/cub/calls.h"

namespace cub {

class DeviceHistogram {
    // binOf(sample) is negative for a sample outside every bin.
    template <class In, class Counter, class BinOf>
    static cudaError_t count(void *scratch, size_t &bytes, In in, Counter *bins, int levels,
                             size_t n, BinOf binOf, cudaStream_t stream) {
        return cuemu::callCub("cub::DeviceHistogram", scratch, bytes, stream, [&](cuemu::Job &job) {
            job.forEach(levels > 0 ? levels - 1 : 0, [bins](size_t bin) { bins[bin] = 0; });
            job.forEach(n, [=, read = cuemu::valuesOf(in)](size_t i) mutable {
                int bin = binOf(read(i));
                if (bin >= 0)
                    atomicAdd<CUEMU_ATOMIC_UNUSED>(bins + bin, Counter(1));
            });
        });
    }

  public:
    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void *scratch, size_t &bytes, In in, Counter *bins, int levels,
                                     Level lower, Level upper, size_t n,
                                     cudaStream_t stream = nullptr) {
        using T = std::common_type_t<Level, cuemu::ValueOf<In>>;
        auto binOf = [=](T sample) {
            if (!(sample >= T(lower) && sample < T(upper)))
                return -1;
            if constexpr (std::is_integral_v<T>)
                return int((__int128(sample) - lower) * (levels - 1) / (__int128(upper) - lower));
            else // Rounding may carry a sample just under `upper` beyond the last bin.
                return int(cuemu::atMost(
                    size_t((sample - T(lower)) * (T(levels - 1) / (T(upper) - T(lower)))),
                    levels - 2));
        };
        return count(scratch, bytes, in, bins, levels, n, binOf, stream);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(void *scratch, size_t &bytes, In in, Counter *bins,
                                      int levels, const Level *edges, size_t n,
                                      cudaStream_t stream = nullptr) {
        auto binOf = [=](Level sample) {
            int passed = 0;
            while (passed < levels && !(sample < edges[passed]))
                passed++;
            return passed < levels ? passed - 1 : -1;
        };
        return count(scratch, bytes, in, bins, levels, n, binOf, stream);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void *, size_t &, In, Counter *, int, Level, Level, size_t,
                                     size_t, size_t, cudaStream_t = nullptr) {
        CUEMU_REFUSE_PART(In, "HistogramEven of rows");
    }
    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(void *, size_t &, In, Counter *, int, const Level *, size_t,
                                      size_t, size_t, cudaStream_t = nullptr) {
        CUEMU_REFUSE_PART(In, "HistogramRange of rows");
    }
};

} // namespace cub

#endif
