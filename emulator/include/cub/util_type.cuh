// CUB's small types and operators.
//
// NVIDIA's CUB is written for its compiler, in PTX, so cuemu has its own. It has the same
// interface, and asks the same of its caller: all threads take part, and storage is not reused
// without a barrier.
#ifndef CUEMU_CUB_UTIL_TYPE_H
#define CUEMU_CUB_UTIL_TYPE_H

#include "../cuemu/keywords.h"
#include "../cuemu/number_limits.h"

#include <float.h> // Programs count on CUB for FLT_MAX.
#include <stdint.h>
#include <type_traits>

#ifdef CUEMU_CCCL_H // Programs count on CUB to bring these in.
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda/std/limits>
#endif

#define CUB_VERSION 300000
#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0

namespace cub {

struct NullType {};

template <class K, class V> struct KeyValuePair {
    using Key = K;
    using Value = V;
    Key key;
    Value value;

    KeyValuePair() = default;
    CUEMU_INLINE KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
};

template <class T> struct DoubleBuffer {
    T *d_buffers[2] = {};
    int selector = 0;

    DoubleBuffer() = default;
    DoubleBuffer(T *current, T *alternate) : d_buffers{current, alternate} {}
    T *Current() const {
        return d_buffers[selector];
    }
    T *Alternate() const {
        return d_buffers[selector ^ 1];
    }
};

// Room for values in shared memory, where no constructor may run.
template <class T, int count> struct Slots {
    alignas(T) unsigned char bytes[count][sizeof(T)];
    CUEMU_INLINE T &operator[](int i) {
        return *reinterpret_cast<T *>(bytes[i]);
    }
};

// CUDA 13 has replaced the first five with cuda::std::plus, cuda::maximum and their kin.
struct Sum {
    template <class A, class B> CUEMU_INLINE auto operator()(const A &a, const B &b) const {
        return a + b;
    }
};

struct Max {
    template <class A, class B> CUEMU_INLINE auto operator()(const A &a, const B &b) const {
        return b > a ? b : a;
    }
};

struct Min {
    template <class A, class B> CUEMU_INLINE auto operator()(const A &a, const B &b) const {
        return b < a ? b : a;
    }
};

struct Equality {
    template <class A, class B> CUEMU_INLINE bool operator()(const A &a, const B &b) const {
        return a == b;
    }
};

struct Difference {
    template <class A, class B> CUEMU_INLINE auto operator()(const A &a, const B &b) const {
        return a - b;
    }
};

struct ArgMax {
    template <class Pair> CUEMU_INLINE Pair operator()(const Pair &a, const Pair &b) const {
        return b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a;
    }
};

struct ArgMin {
    template <class Pair> CUEMU_INLINE Pair operator()(const Pair &a, const Pair &b) const {
        return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a;
    }
};

} // namespace cub

#endif
