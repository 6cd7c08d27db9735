// What the calls on whole graphs share with those on nodes.
#ifndef CUEMU_API_GRAPHS_H
#define CUEMU_API_GRAPHS_H

#include "api/call.h"
#include "streams/graph.h"
#include "streams/handles.h"

cudaError_t emuFindGraph(HandleKind kind, const void *handle, Graph **graph);

#endif
