// The graph is small and changes only while a block's first warps run, so it is searched plainly
// and ranked again after any change.
#include "counters/flow.h"

#include "report/stop.h"

#include <limits.h>

// Past the first limit, as under deep recursion, calls are no longer told apart.
enum { NODES_WITH_CONTEXT = 4096, MAX_NODES = 16384 };

void emuForgetEdges(FlowGraph *graph) {
    if (graph->nodes.count == 0)
        APPEND(graph->nodes, (Node){.key.kind = EVENT_START, .usage = emuAllocate(sizeof(Usage))});
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i].successors.count = 0;
    graph->ranked = false;
}

void emuForgetNodes(FlowGraph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        free(graph->nodes.items[i].successors.items);
        free(graph->nodes.items[i].usage);
    }
    graph->nodes.count = 0;
}

static uint16_t findOrAddNode(FlowGraph *graph, const Running *by, NodeKey key) {
    bool crowded = graph->nodes.count >= NODES_WITH_CONTEXT;
    if (crowded) // Which calls are told apart now depends on the blocks that came before.
        by->control->getInOrder();
    for (size_t i = 0; i < graph->nodes.count; i++) {
        NodeKey known = graph->nodes.items[i].key;
        if (crowded)
            known.context = key.context;
        if (sameKey(known, key))
            return (uint16_t)i;
    }
    if (graph->nodes.count == MAX_NODES)
        emuUnsupported(by,
                       "counters for a kernel with over 16384 accesses and branches in its code");
    APPEND(graph->nodes, (Node){.key = key,
                                .line.where = emuLocateCaller(key.pc),
                                .where = emuLocate(key.pc),
                                .usage = emuAllocate(sizeof(Usage))});
    return (uint16_t)(graph->nodes.count - 1);
}

uint16_t emuAddEdge(FlowGraph *graph, const Running *by, uint16_t from, const NodeKey *key) {
    uint16_t to = findOrAddNode(graph, by, *key);
    Node *node = &graph->nodes.items[from];
    for (size_t i = 0; i < node->successors.count; i++)
        if (node->successors.items[i] == to)
            return to;
    APPEND(node->successors, to);
    graph->ranked = false;
    return to;
}

// A weak topological order (Bourdoncle): Tarjan's search for cycles, repeated inside each cycle
// with its first node taken out. Nodes are finished last first, so ranks are handed out downwards.
typedef struct {
    Node *nodes;
    LIST(uint16_t) stack;
    unsigned visits, nextRank;
} Ranking;

#define FINISHED UINT_MAX

static unsigned visit(Ranking *ranking, uint16_t index);

static void rankLoopBody(Ranking *ranking, uint16_t head) {
    for (uint16_t member; (member = ranking->stack.items[ranking->stack.count - 1]) != head;
         ranking->stack.count--)
        ranking->nodes[member].visit = 0;
    Node *node = &ranking->nodes[head];
    node->loopEndRank = ranking->nextRank--;
    for (size_t i = 0; i < node->successors.count; i++)
        if (ranking->nodes[node->successors.items[i]].visit == 0)
            visit(ranking, node->successors.items[i]);
}

// Returns the earliest visit that can be reached from the node and is not finished.
static unsigned visit(Ranking *ranking, uint16_t index) {
    Node *node = &ranking->nodes[index];
    APPEND(ranking->stack, index);
    unsigned own = node->visit = ++ranking->visits, earliest = FINISHED;
    for (size_t i = 0; i < node->successors.count; i++) {
        uint16_t next = node->successors.items[i];
        unsigned reached =
            ranking->nodes[next].visit ? ranking->nodes[next].visit : visit(ranking, next);
        earliest = MIN(earliest, reached);
    }
    if (earliest < own)
        return earliest;

    node->visit = FINISHED;
    if (earliest == own)
        rankLoopBody(ranking, index);
    ranking->stack.count--;
    node->rank = ranking->nextRank--;
    return FINISHED;
}

void emuRankNodes(FlowGraph *graph) {
    if (graph->ranked)
        return;
    Ranking ranking = {.nodes = graph->nodes.items, .nextRank = 2 * (unsigned)graph->nodes.count};
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i].visit = 0;
    visit(&ranking, 0);
    free(ranking.stack.items);
    graph->ranked = true;
}
