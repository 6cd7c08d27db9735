// The few parallel algorithms from which Thrust's and CUB's device-wide calls are made here.
//
// They are ordinary kernels, so they wait in their streams, and the checks watch the user's
// pointers and functors inside them. Each takes functions of an index in place of iterators.
#ifndef CUEMU_ALGORITHMS_H
#define CUEMU_ALGORITHMS_H

#include "cub/radix.h"
#include "launch.h"
#include "library_calls.h"
#include "threads.h"

#include <new>

namespace cuemu {

// One library call. It goes through its steps twice: first only to add up the scratch memory that
// they take, and then to launch them.
struct Job {
    const char *name; // Of its kernels, in messages.
    cudaStream_t stream;
    bool isMeasuring = true;
    char *scratch = nullptr;
    size_t scratchBytes = 0;
    cudaError_t error = cudaSuccess;

    void start(void *memory) {
        isMeasuring = false;
        scratch = static_cast<char *>(memory);
        scratchBytes = 0;
    }

    // The scratch memory may start at any address, so each piece has room to be aligned.
    template <class T> T *take(size_t count) {
        uintptr_t next = reinterpret_cast<uintptr_t>(scratch) + scratchBytes;
        scratchBytes += count * sizeof(T) + alignof(T) - 1;
        return reinterpret_cast<T *>((next + alignof(T) - 1) / alignof(T) * alignof(T));
    }

    template <class Visit> void forEach(size_t n, Visit visit) {
        if (isMeasuring || n == 0 || error != cudaSuccess)
            return;
        if (cuemuInKernel()) { // As on a GPU, a thread that calls Thrust does the work itself.
            for (size_t i = 0; i < n; i++)
                visit(i);
            return;
        }
        static char body;
        constexpr size_t block = 256;
        configure(unsigned((n + block - 1) / block), unsigned(n < block ? n : block), 0, stream);
        launch(*cuemuKernelForCaller(name, &body), [n, visit]() mutable {
            size_t i = blockIdx.x * block + threadIdx.x;
            if (i < n)
                visit(i);
        });
        error = cuemuLaunchResult();
    }
};

template <class Iterator> auto reader(Iterator items) {
    return [items](size_t i) mutable -> decltype(auto) { return *(items + ptrdiff_t(i)); };
}

template <class Iterator> auto writer(Iterator items) {
    return [items](size_t i, const auto &value) mutable { *(items + ptrdiff_t(i)) = value; };
}

// A thread takes a run of this many neighbours. Sums are thus trees, and round about as a GPU's do.
constexpr size_t RUN = 32;

constexpr size_t runsIn(size_t n) {
    return (n + RUN - 1) / RUN;
}

constexpr size_t atMost(size_t value, size_t limit) {
    return value < limit ? value : limit;
}

// A copy in scratch memory: for a call whose output is its input, or to read each item only once.
template <class T, class Read> T *copyOf(Job &job, size_t n, Read read) {
    T *items = job.take<T>(n);
    job.forEach(n, [=](size_t i) mutable { new (items + i) T(read(i)); });
    return items;
}

template <class T, class Read, class Op> T *runTotals(Job &job, size_t n, Read read, Op op) {
    T *totals = job.take<T>(runsIn(n));
    job.forEach(runsIn(n), [=](size_t run) mutable {
        T total = read(run * RUN);
        for (size_t i = run * RUN + 1; i < atMost(run * RUN + RUN, n); i++)
            total = op(total, T(read(i)));
        new (totals + run) T(total);
    });
    return totals;
}

// Calls finish(total) in a kernel, unless n is 0.
template <class T, class Read, class Op, class Finish>
void reduce(Job &job, size_t n, Read read, Op op, Finish finish) {
    T *totals = runTotals<T>(job, n, read, op);
    for (n = runsIn(n); n > 1; n = runsIn(n))
        totals = runTotals<T>(job, n, reader(totals), op);
    job.forEach(n, [=](size_t) mutable { finish(*totals); });
}

// Calls write(i, the total of items 0 to i). Item i is read before that, so it may be overwritten.
template <class T, class Read, class Op, class Write>
void inclusiveScan(Job &job, size_t n, Read read, Op op, Write write);

// Calls visit(i, total of the items before i or null for the first, total with item i).
template <class T, class Read, class Op, class Visit>
void scan(Job &job, size_t n, Read read, Op op, Visit visit) {
    T *totals = nullptr;
    if (n > RUN) {
        totals = runTotals<T>(job, n, read, op);
        inclusiveScan<T>(job, runsIn(n), reader(totals), op, writer(totals));
    }
    job.forEach(runsIn(n), [=](size_t run) mutable {
        T before = run ? totals[run - 1] : T(read(0));
        for (size_t i = run * RUN; i < atMost(run * RUN + RUN, n); i++) {
            T total = i ? T(op(before, T(read(i)))) : before;
            visit(i, i ? &before : nullptr, total);
            before = total;
        }
    });
}

template <class T, class Read, class Op, class Write>
void inclusiveScan(Job &job, size_t n, Read read, Op op, Write write) {
    scan<T>(job, n, read, op, [=](size_t i, T *, T &total) mutable { write(i, total); });
}

template <class T, class Read, class Op, class Write>
void exclusiveScan(Job &job, size_t n, Read read, T initial, Op op, Write write) {
    scan<T>(job, n, read, op, [=](size_t i, T *before, T &) mutable {
        write(i, before ? T(op(initial, *before)) : initial);
    });
}

template <class Key> struct Sorted {
    Key *keys;
    size_t *origins; // Where each key was.
};

// Merges each pair of neighbouring sorted pieces. A thread finds, by bisection, how many keys of
// the left piece come before its run of the output, and merges from there.
template <class Key, class Less>
void mergePieces(Job &job, size_t n, size_t width, Sorted<Key> in, Sorted<Key> out, Less less) {
    size_t run = atMost(2 * width, RUN);
    job.forEach((n + run - 1) / run, [=](size_t thread) mutable {
        size_t first = thread * run, start = first - first % (2 * width);
        size_t middle = atMost(start + width, n), end = atMost(middle + width, n);
        size_t left = first - atMost(first - start, end - middle), high = atMost(first, middle);
        while (left < high) {
            size_t guess = (left + high) / 2;
            if (less(in.keys[middle + first - guess - 1], in.keys[guess]))
                high = guess;
            else
                left = guess + 1;
        }
        size_t right = middle + first - left;
        for (size_t i = first; i < atMost(first + run, n); i++) {
            bool fromRight = left == middle || (right < end && less(in.keys[right], in.keys[left]));
            size_t from = fromRight ? right++ : left++;
            new (out.keys + i) Key(in.keys[from]);
            out.origins[i] = in.origins[from];
        }
    });
}

// A stable sort, which calls write(i, key) for the result. Returns where each key was.
template <class Key, class Read, class Less, class Write>
size_t *sort(Job &job, size_t n, Read read, Less less, Write write) {
    Sorted<Key> sorted = {job.take<Key>(n), job.take<size_t>(n)};
    Sorted<Key> spare = {job.take<Key>(n), job.take<size_t>(n)};
    job.forEach(n, [=](size_t i) mutable {
        new (sorted.keys + i) Key(read(i));
        sorted.origins[i] = i;
    });
    for (size_t width = 1; width < n; width *= 2) {
        mergePieces(job, n, width, sorted, spare, less);
        std::swap(sorted, spare);
    }
    job.forEach(n, [=](size_t i) mutable { write(i, sorted.keys[i]); });
    return sorted.origins;
}

// The same for numbers. No code of the user's compares them, so the checks need to see only the
// first and the last step, and the runtime does the rest at full speed.
template <class Key, class Read, class Write>
size_t *sort(Job &job, size_t n, Read read, RadixOrder order, Write write) {
    Key *keys = job.take<Key>(n);
    cuemuSortItem *items = job.take<cuemuSortItem>(n);
    size_t *origins = job.take<size_t>(n);
    job.forEach(n, [=](size_t i) mutable {
        Key key = read(i);
        new (keys + i) Key(key);
        items[i] = {order.isDescending ? ~order.digitsOf(key) : order.digitsOf(key), i};
    });
    job.forEach(n > 0, [=](size_t) { cuemuSortByDigits(items, n); });
    job.forEach(n, [=](size_t i) mutable { write(i, keys[origins[i] = items[i].origin]); });
    return origins;
}

// Moves values as a sort moved their keys. The output may be the input.
template <class Value, class Read, class Write>
void permute(Job &job, size_t n, const size_t *origins, Read read, Write write) {
    Value *moved =
        copyOf<Value>(job, n, [=](size_t i) mutable -> Value { return read(origins[i]); });
    job.forEach(n, [=](size_t i) mutable { write(i, moved[i]); });
}

} // namespace cuemu

#endif
