// What a graph's nodes need of events.c.
#ifndef CUEMU_API_EVENTS_H
#define CUEMU_API_EVENTS_H

#include "model/operation.h"

// An OP_RECORD or an OP_WAIT, as a node of the graph that the stream is capturing.
cudaError_t emuCaptureEvent(OperationKind kind, cudaEvent_t event, cudaStream_t stream);

#endif
