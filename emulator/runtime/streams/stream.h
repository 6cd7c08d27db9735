// Streams put operations in order, or into the graph that they are capturing.
#ifndef CUEMU_STREAMS_STREAM_H
#define CUEMU_STREAMS_STREAM_H

#include "streams/queue.h"

#include <pthread.h>

typedef struct Capture Capture;

typedef struct {
    int device, slot, priority;
    int number; // For messages: 0 for a default stream, then 1, 2, ... as created.
    unsigned flags;
    bool isLegacy;
    Clock clock;
    Capture *capture;
    Clock captureClock; // Counts the graph's operations from 1.
} Stream;

typedef LIST(Operation) Operations;

struct Capture {
    Stream *origin;
    LIST(Stream *) members;
    Operations work;
    bool invalidated, ended;
    cudaStreamCaptureMode mode;
    pthread_t thread; // That began it.
};

// A slot of the clocks, for a stream or for a branch of a graph.
int emuNewSlot(void);

Stream *emuCreateStream(int device, unsigned flags, int priority);

// Null if the handle is not valid. A default stream is that of this device.
Stream *emuStreamOf(cudaStream_t handle, int device);

// What the stream's next operation would come after.
Clock emuStreamClock(const Stream *stream);

// Orders the stream's later operations after the clock.
void emuAdvanceStream(Stream *stream, const Clock *clock);

// Queues or captures the operation; it owns the closure either way.
void emuSubmit(Stream *stream, Operation *operation);

#endif
