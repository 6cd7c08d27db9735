// One piece of work in a stream. It is a plain value, so that a graph can hold and repeat it.
#ifndef CUEMU_MODEL_OPERATION_H
#define CUEMU_MODEL_OPERATION_H

#include "model/clock.h"
#include "model/kernel.h"

// `height` rows of `width` bytes, `pitch` apart.
typedef struct {
    uintptr_t address;
    size_t pitch, width, height;
} Region;

static inline size_t spanOf(Region region) {
    return region.height ? (region.height - 1) * region.pitch + region.width : 0;
}

typedef enum {
    OP_LAUNCH,
    OP_COPY,
    OP_SET,
    OP_ALLOCATE,
    OP_FREE,
    OP_PREFETCH,
    OP_RECORD,
    OP_WAIT, // For an event. Only a graph needs this: a stream just takes the event's clock.
    OP_HOST_FUNCTION,
    OP_TASK // A library's work: see streams/tasks.h.
} OperationKind;

typedef struct {
    OperationKind kind;
    const char *call; // The API function.
    Pc pc;

    uint64_t serial;
    Clock clock;
    int slot, streamNumber, device;

    Launch launch; // A task has only its kernel, which is its entry in the report, and its closure.
    void (*task)(const void *closure);
    Region to, from;
    bool isStaged; // A copy from pageable memory, by a call that looks as if it waited.
    int value;     // The byte to set, or the processor to prefetch to.
    cudaEvent_t event;
    double issuedAt;
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t callbackStream;
    void *userData;
} Operation;

#endif
