// What the workloads share. `NAME SIZE` runs a workload's kernels, and `NAME SIZE reference` gets
// the same result from plain loops. Both print a checksum, so that checking takes no measured time.
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t dataBytes; // Of every array, on the host and on the device.

static inline void require(bool holds, const char *problem) {
    if (!holds) {
        fprintf(stderr, "%s\n", problem);
        exit(1);
    }
}

static inline int sizeFrom(int argc, char **argv, int multipleOf = 1) {
    long size = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (size < 1 || size > 1 << 30 || size % multipleOf != 0) {
        fprintf(stderr, "usage: %s SIZE [reference], with a SIZE that %d divides\n", argv[0],
                multipleOf);
        exit(2);
    }
    return (int)size;
}

static inline bool wantsReference(int argc, char **argv) {
    return argc > 2 && strcmp(argv[2], "reference") == 0;
}

static inline unsigned scrambled(int i) {
    return (unsigned)i * 2654435761u;
}

// Arrays last as long as the program.
template <class T> T *hostArray(size_t count) {
    static T *latest;
    latest = (T *)calloc(count, sizeof(T));
    require(latest, "out of memory");
    dataBytes += count * sizeof(T);
    return latest;
}

// getrusage would count the memory of the process that started this one, too.
static inline long peakBytes() {
    char line[256] = "";
    FILE *status = fopen("/proc/self/status", "r");
    require(status, "cannot read /proc/self/status");
    while (strncmp(line, "VmHWM:", 6) != 0)
        require(fgets(line, sizeof line, status), "/proc/self/status has no VmHWM");
    fclose(status);
    return strtol(line + 6, NULL, 10) * 1024;
}

static inline unsigned bitsOf(unsigned value) {
    return value;
}

static inline unsigned bitsOf(int value) {
    return (unsigned)value;
}

static inline unsigned bitsOf(float value) {
    union {
        float value;
        unsigned bits;
    } both = {value};
    return both.bits;
}

// The weights are odd, so a change to any bit of one element changes the sum.
template <class T> int printResult(const T *result, size_t count) {
    unsigned long long checksum = 0;
    for (size_t i = 0; i < count; i++)
        checksum += bitsOf(result[i]) * (2 * i + 1);
    printf("checksum %llu\ndata %zu\npeak %ld\n", checksum, dataBytes, peakBytes());
    return 0;
}

#ifdef __CUDACC__
static inline void must(cudaError_t error) {
    require(error == cudaSuccess, cudaGetErrorString(error));
}

template <class T> T *deviceArray(size_t count) {
    T *array;
    must(cudaMalloc(&array, count * sizeof(T)));
    dataBytes += count * sizeof(T);
    return array;
}

template <class T> T *deviceCopy(const T *values, size_t count) {
    T *array = deviceArray<T>(count);
    must(cudaMemcpy(array, values, count * sizeof(T), cudaMemcpyHostToDevice));
    return array;
}

// Ends the work on the device, and frees its arrays.
template <class T> void fetchResult(T *result, const T *d_result, size_t count) {
    must(cudaGetLastError());
    must(cudaMemcpy(result, d_result, count * sizeof(T), cudaMemcpyDeviceToHost));
    must(cudaDeviceReset());
}
#endif

#endif
