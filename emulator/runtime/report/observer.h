// The one place from which a tool can watch a run. Setting it makes every launch run on one core
// and counted, so the callbacks come in order and need no locks.
#ifndef CUEMU_REPORT_OBSERVER_H
#define CUEMU_REPORT_OBSERVER_H

#include "memory/buffer.h"
#include "model/access.h"
#include "report/diagnostic.h"

typedef enum { REQUEST_READ, REQUEST_WRITE, REQUEST_ATOMIC } RequestKind;

// One load, store or atomic of a warp.
typedef struct {
    uintptr_t addresses[WARP_SIZE]; // By lane.
    unsigned bytes;                 // For each lane.
    RequestKind kind;
    Location where;
} Request;

typedef struct {
    void (*launchBegins)(const Launch *launch);
    void (*launchEnds)(const Launch *launch, bool finished);
    // Each access to a buffer, before it is checked. It may be out of bounds.
    void (*access)(const Buffer *buffer, const Access *access);
    // Each request of the running warp, with its sectors or bank conflicts, after its accesses.
    void (*request)(const Running *by, const Request *request, Lanes lanes, unsigned cost);
    // Each access that is out of bounds, races or reads unwritten memory, after `access`.
    void (*mistake)(DiagnosticKind kind, const Buffer *buffer, const Access *access);
    void (*programEnds)(int exitCode);
} Observer;

// Null, or set before any kernel runs.
extern const Observer *emuObserver;

static inline void observeMistake(DiagnosticKind kind, const Buffer *buffer, const Access *access) {
    if (emuObserver && access->by)
        emuObserver->mistake(kind, buffer, access);
}

#endif
