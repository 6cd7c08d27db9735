// Streams, events and the like are numbers that are never reused, so a stale one is always noticed.
#ifndef CUEMU_STREAMS_HANDLES_H
#define CUEMU_STREAMS_HANDLES_H

#include "support/base.h"

typedef enum {
    HANDLE_STREAM,
    HANDLE_EVENT,
    HANDLE_GRAPH,
    HANDLE_EXECUTABLE_GRAPH,
    HANDLE_NODE, // Its object is its graph.
    HANDLE_POOL,
    HANDLE_ARRAY,
    HANDLE_TEXTURE,
    HANDLE_SURFACE
} HandleKind;

void *emuNewHandle(HandleKind kind, void *object, int device);

// Null unless the handle is alive and of this kind.
void *emuObjectOf(HandleKind kind, const void *handle);

void emuCloseHandle(const void *handle);
void emuCloseHandlesOf(int device);

#endif
