// An event is a copy of its stream's clock at the moment it was recorded.
#ifndef CUEMU_STREAMS_EVENTS_H
#define CUEMU_STREAMS_EVENTS_H

#include "model/clock.h"

typedef struct {
    unsigned flags;
    int device;
    bool recorded;
    Clock clock;
    struct Capture *capture; // If it was recorded during one; the clock is then the capture's.
    double seconds;
} Event;

#endif
