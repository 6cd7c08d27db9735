// The checker's side of an exercise. It hands inputs to the answer and writes out what comes back.
// It never sees the seed or the expected values: the verdict is reached in another process.
#ifndef PRIMER_HARNESS_H
#define PRIMER_HARNESS_H

#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    unsigned long long bytes;
    unsigned long long offset; // From the start of the allocation to the pointer that is passed.
} PrimerExtent;

static cudaError_t primerError;
static int primerRounds, primerRound; // An answer is called more than once only to be timed.
static double primerStarted;

// Keeps the first error. One before the call means that the machine is at fault, not the answer.
static inline void primerNote(cudaError_t error) {
    if (primerError == cudaSuccess)
        primerError = error;
}

static inline FILE *primerOpen(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (!file) {
        perror(name);
        exit(1);
    }
    return file;
}

static inline void primerRead(FILE *input, void *to, size_t bytes) {
    if (fread(to, 1, bytes, input) != bytes) {
        fputs("the checker's input is cut short\n", stderr);
        exit(1);
    }
}

static inline PrimerExtent primerReadExtent(FILE *input) {
    PrimerExtent extent;
    primerRead(input, &extent, sizeof extent);
    return extent;
}

// A plain loop, so that the emulator sees the host touch managed and pinned memory.
static inline void primerCopyOnHost(void *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        ((volatile char *)to)[i] = ((const volatile char *)from)[i];
}

static inline void primerFill(FILE *input, void *array, size_t bytes, int onDevice) {
    void *staging = malloc(bytes + 1);
    primerRead(input, staging, bytes);
    if (primerError == cudaSuccess && onDevice) {
        primerNote(cudaMemcpy(array, staging, bytes, cudaMemcpyHostToDevice));
        primerNote(
            cudaDeviceSynchronize()); // Or a non-blocking stream could start before it lands.
    } else if (primerError == cudaSuccess) {
        primerCopyOnHost(array, staging, bytes);
    }
    free(staging);
}

static inline void primerSave(FILE *output, const void *array, size_t bytes, int onDevice) {
    void *staging = calloc(bytes + 1, 1);
    if (onDevice)
        primerNote(cudaMemcpy(staging, array, bytes, cudaMemcpyDeviceToHost));
    else
        primerCopyOnHost(staging, array, bytes);
    fwrite(staging, 1, bytes, output);
    free(staging);
}

// The output ends with the name of the first CUDA error, which also shows that it is complete.
static inline void primerFinish(FILE *output) {
#ifndef __CUEMU__ // The emulator explains an unchecked error itself, as long as it stays unchecked.
    if (cudaPeekAtLastError() != cudaSuccess)
        fprintf(stderr, "the last CUDA error: %s\n", cudaGetErrorString(cudaGetLastError()));
#endif
    fprintf(output, "%s\n", cudaGetErrorName(primerError));
    fclose(output);
}

static inline int primerNextRound(FILE *input) {
    if (primerRound == 0)
        primerRead(input, &primerRounds, sizeof primerRounds);
    else if (primerRound < primerRounds)
        fseek(input, sizeof primerRounds, SEEK_SET);
    return primerRound++ < primerRounds && primerError == cudaSuccess;
}

static inline double primerWaitAndReadClock(void) {
    struct timespec now;
    primerNote(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline void primerBegin(FILE *input) {
    if (primerRound == primerRounds)
        fclose(input);
#ifndef __CUDACC_DEBUG__ // A debugger may run the program again.
    remove("input.bin");
#endif
    primerNote(cudaFree(NULL)); // Starts the device, if no array has done so.
    if (primerError != cudaSuccess) {
        fprintf(stderr, "the checker could not set up: %s\n", cudaGetErrorString(primerError));
        exit(77);
    }
    if (primerRounds > 1)
        primerStarted = primerWaitAndReadClock();
}

static inline void primerStopClock(void) {
    if (primerRounds == 1)
        return;
    double seconds = primerWaitAndReadClock() - primerStarted;
    FILE *times = primerOpen("times.bin", "ab");
    fwrite(&seconds, sizeof seconds, 1, times);
    fclose(times);
}

#endif
