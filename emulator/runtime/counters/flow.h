// The control-flow graph of a kernel, learnt by watching it run. A node is one branch or access in
// one chain of calls. Its ranks put the nodes in program order with each loop in one piece, so that
// always advancing the lanes at the lowest rank keeps a warp together as a GPU does.
//
// Each block learns its edges afresh. Its counts then depend on nothing but its own threads, and
// are the same whichever worker runs it.
#ifndef CUEMU_COUNTERS_FLOW_H
#define CUEMU_COUNTERS_FLOW_H

#include "counters/usage.h"
#include "model/block.h"

typedef enum { EVENT_START, EVENT_BRANCH, EVENT_READ, EVENT_WRITE, EVENT_ATOMIC } EventKind;

typedef struct {
    Pc pc;
    uint64_t context; // A hash of the calls that led here.
    EventKind kind;
} NodeKey;

// The straight code that follows one outcome of a branch.
typedef struct {
    uint64_t instructions;
    uint64_t runs, fullRuns; // By any lanes of a warp, and by most of them.
} Side;

typedef struct {
    NodeKey key;
    LIST(uint16_t) successors;
    unsigned rank;
    unsigned loopEndRank; // For a loop's first node: where lanes wait before going round again.
    unsigned visit;       // Scratch for the ranking.

    Location where; // Of the instruction.
    Line line;      // What is counted here, and the line of the user's that it is put down to.
    Usage *usage;
    const char *work; // Of a branch or the start: see cuemu/work_marks.h.
    Side sides[2];    // Not taken, and taken.
} Node;

typedef struct {
    LIST(Node) nodes; // Node 0 is the kernel's start.
    bool ranked;
} FlowGraph;

void emuForgetEdges(FlowGraph *graph);
void emuForgetNodes(FlowGraph *graph);

// The node with this key, now known to follow `from`.
uint16_t emuAddEdge(FlowGraph *graph, const Running *by, uint16_t from, const NodeKey *key);

static inline bool sameKey(NodeKey a, NodeKey b) {
    return a.pc == b.pc && a.context == b.context && a.kind == b.kind;
}

ALWAYS_INLINE uint16_t followEdge(FlowGraph *graph, const Running *by, uint16_t from, NodeKey key) {
    const Node *node = &graph->nodes.items[from];
    for (size_t i = 0; i < node->successors.count; i++)
        if (sameKey(graph->nodes.items[node->successors.items[i]].key, key))
            return node->successors.items[i];
    return emuAddEdge(graph, by, from, &(NodeKey){key.pc, key.context, key.kind});
}

void emuRankNodes(FlowGraph *graph);

// The rank of a lane that is about to go from one node to the next.
ALWAYS_INLINE unsigned rankOfStep(const FlowGraph *graph, uint16_t from, uint16_t to) {
    const Node *next = &graph->nodes.items[to];
    return next->rank <= graph->nodes.items[from].rank ? next->loopEndRank : next->rank;
}

#endif
