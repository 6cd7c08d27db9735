// A graph is nodes and their dependencies, whether it was captured or built node by node. An
// executable graph is a copy. Clocks are worked out at each launch, so the checks see exactly the
// order that the edges promise.
#ifndef CUEMU_STREAMS_GRAPH_H
#define CUEMU_STREAMS_GRAPH_H

#include "cuda_runtime_api.h"
#include "streams/stream.h"

typedef struct {
    cudaGraphNode_t handle; // In an executable graph, that of the node that it was copied from.
    cudaGraphNodeType type;
    Operations work; // Done in order. It is seldom more than one.
    struct Graph *child;
    LIST(size_t) dependencies;
    bool wasCaptured; // Then its work keeps the stream's slot and number.
} Node;

typedef struct Graph {
    LIST(Node) nodes;
    size_t *order; // Set by emuSortGraph.
    bool freesOnLaunch;
    Clock latestLaunch; // At its end. The next comes after it, in whatever stream.
} Graph;

void emuClearOperations(Operations *operations);

// Takes the operations, whose clocks count from the start of the capture.
Graph *emuGraphOfCapture(Operations *captured);

Graph *emuCopyGraph(const Graph *graph);
void emuFreeGraph(Graph *graph);

// Gives the graph and each of its nodes a handle.
cudaGraph_t emuPublishGraph(Graph *graph, int device);

// Puts each node after its dependencies. False if they form a cycle.
bool emuSortGraph(Graph *graph);

// The graph must have been sorted.
void emuLaunchGraph(Graph *graph, Stream *stream);

#endif
