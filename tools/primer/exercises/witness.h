// Records what each launch changes, and what the host changes between launches. The checker builds
// an answer with this a second time if the host could have done the work; provenance.py reads it.
#ifndef PRIMER_WITNESS_H
#define PRIMER_WITNESS_H

#include "harness.h"

enum { PRIMER_MOST_BUFFERS = 256, PRIMER_MOST_LAUNCHES = 512, PRIMER_MOST_BYTES = 32 << 20 };

typedef struct {
    const void *address; // Null once it is freed.
    size_t bytes;
    int hostReaches;
    char *recorded; // Its contents when they were last recorded.
} PrimerBuffer;

struct PrimerWitness {
    PrimerBuffer buffers[PRIMER_MOST_BUFFERS];
    FILE *file;
    size_t count, launches, bytes;
    int capturing, full;
};
inline PrimerWitness primerWitness; // One for all the sources of an answer.

// `who` is 'A' for an allocation, 'H' for the host and 'K' for a kernel; '.' ends a full record.
static inline void primerRecord(char who, size_t index, const PrimerBuffer *buffer) {
    if (!primerWitness.file)
        primerWitness.file = primerOpen("witness.bin", "wb");
    size_t header[] = {(size_t)who, index, (size_t)buffer->hostReaches, buffer->bytes};
    fwrite(header, sizeof header, 1, primerWitness.file);
    fwrite(buffer->recorded, 1, buffer->bytes, primerWitness.file);
    primerWitness.bytes += buffer->bytes;
}

static inline int primerHasRoom(size_t bytes) {
    if (!primerWitness.full && (primerWitness.bytes + bytes > PRIMER_MOST_BYTES ||
                                primerWitness.launches > PRIMER_MOST_LAUNCHES ||
                                primerWitness.count == PRIMER_MOST_BUFFERS)) {
        char nothing = 0;
        PrimerBuffer empty = {NULL, 0, 0, &nothing};
        primerRecord('.', 0, &empty);
        primerWitness.full = 1;
    }
    return !primerWitness.full;
}

static inline void primerLookAt(char who, size_t index) {
    PrimerBuffer *buffer = &primerWitness.buffers[index];
    if (!buffer->address || !primerHasRoom(buffer->bytes))
        return;
    char *now = (char *)calloc(buffer->bytes, 1);
    cudaMemcpy(now, buffer->address, buffer->bytes, cudaMemcpyDefault);
    int changed = !buffer->recorded || memcmp(now, buffer->recorded, buffer->bytes) != 0;
    free(buffer->recorded);
    buffer->recorded = now;
    if (changed)
        primerRecord(who, index, buffer);
}

static inline void primerLook(char who) {
    if (primerWitness.capturing || primerWitness.full) // Nothing runs during a capture.
        return;
    cudaDeviceSynchronize();
    for (size_t index = 0; index < primerWitness.count; index++)
        primerLookAt(who, index);
}

static inline void primerWatch(const void *address, size_t bytes, int hostReaches) {
    if (!bytes || primerWitness.capturing || !primerHasRoom(bytes))
        return;
    PrimerBuffer buffer = {address, bytes, hostReaches, NULL};
    primerWitness.buffers[primerWitness.count] = buffer;
    primerLookAt('A', primerWitness.count++);
}

template <typename T> static void primerWatchSymbol(T &symbol, int hostReaches) {
    void *address = NULL;
    if (cudaGetSymbolAddress(&address, symbol) == cudaSuccess)
        primerWatch(address, sizeof symbol, hostReaches);
}

static inline void *primerForget(void *address) {
    for (size_t index = 0; index < primerWitness.count; index++)
        if (primerWitness.buffers[index].address == address)
            primerWitness.buffers[index].address = NULL;
    return address;
}

// The checker writes `k<<<PrimerLaunch() = grid, block>>>(x)`. A temporary lasts to the end of its
// statement, so this one looks before the launch and again after it.
struct PrimerLaunch {
    PrimerLaunch() {
        primerWitness.launches++;
        primerLook('H');
    }
    ~PrimerLaunch() {
        primerLook('K');
    }
    dim3 operator=(dim3 grid) {
        return grid;
    } // NOLINT(misc-unconventional-assign-operator)
};

#define PRIMER_ALLOCATOR(name, hostReaches)                                                        \
    template <typename T, typename... More>                                                        \
    static cudaError_t primer_##name(T **pointer, size_t bytes, More... more) {                    \
        cudaError_t error = name(pointer, bytes, more...);                                         \
        primerWatch(*pointer, error == cudaSuccess ? bytes : 0, hostReaches);                      \
        return error;                                                                              \
    }
PRIMER_ALLOCATOR(cudaMalloc, 0)
PRIMER_ALLOCATOR(cudaMallocAsync, 0)
PRIMER_ALLOCATOR(cudaMallocManaged, 1)
PRIMER_ALLOCATOR(cudaMallocHost, 1)
PRIMER_ALLOCATOR(cudaHostAlloc, 1)

template <typename T>
static cudaError_t primerMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    cudaError_t error = cudaMallocPitch(pointer, pitch, width, height);
    primerWatch(*pointer, error == cudaSuccess ? *pitch * height : 0, 0);
    return error;
}

static inline cudaError_t primerHostRegister(void *address, size_t bytes, unsigned flags) {
    cudaError_t error = cudaHostRegister(address, bytes, flags);
    primerWatch(address, error == cudaSuccess ? bytes : 0, 1);
    return error;
}

#define cudaMalloc primer_cudaMalloc
#define cudaMallocAsync primer_cudaMallocAsync
#define cudaMallocManaged primer_cudaMallocManaged
#define cudaMallocHost primer_cudaMallocHost
#define cudaHostAlloc primer_cudaHostAlloc
#define cudaMallocPitch primerMallocPitch
#define cudaHostRegister primerHostRegister
#define cudaFree(address) cudaFree(primerForget(address))
#define cudaFreeAsync(address, stream) cudaFreeAsync(primerForget(address), stream)
#define cudaFreeHost(address) cudaFreeHost(primerForget(address))
#define cudaHostUnregister(address) cudaHostUnregister(primerForget(address))
#define cudaLaunchKernel(...) (PrimerLaunch(), cudaLaunchKernel(__VA_ARGS__))
#define cudaLaunchCooperativeKernel(...) (PrimerLaunch(), cudaLaunchCooperativeKernel(__VA_ARGS__))
#define cudaGraphLaunch(...) (PrimerLaunch(), cudaGraphLaunch(__VA_ARGS__))
#define cudaStreamBeginCapture(...)                                                                \
    (primerWitness.capturing = 1, cudaStreamBeginCapture(__VA_ARGS__))
#define cudaStreamEndCapture(...) (primerWitness.capturing = 0, cudaStreamEndCapture(__VA_ARGS__))

#endif
