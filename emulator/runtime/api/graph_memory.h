// Memory that a graph allocates and frees.
#ifndef CUEMU_API_GRAPH_MEMORY_H
#define CUEMU_API_GRAPH_MEMORY_H

#include "streams/graph.h"

cudaError_t emuCaptureAllocation(Stream *stream, int device, void **pointer, size_t bytes);
cudaError_t emuCaptureFree(Stream *stream, void *pointer);
cudaError_t emuHandOutAllocations(const Graph *graph); // Before each launch.

#endif
