// What the calls on whole graphs share with those on nodes, events and memory.
#ifndef CUEMU_API_GRAPHS_H
#define CUEMU_API_GRAPHS_H

#include "api/call.h"
#include "streams/graph.h"
#include "streams/handles.h"

cudaError_t emuFindGraph(HandleKind kind, const void *handle, Graph **graph);

// events.c: an OP_RECORD or an OP_WAIT, as a node of the graph that the stream is capturing.
cudaError_t emuCaptureEvent(OperationKind kind, cudaEvent_t event, cudaStream_t stream);

// graph_memory.c
cudaError_t emuCaptureAllocation(Stream *stream, int device, void **pointer, size_t bytes);
cudaError_t emuCaptureFree(Stream *stream, void *pointer);
cudaError_t emuHandOutAllocations(const Graph *graph); // Before each launch.

#endif
