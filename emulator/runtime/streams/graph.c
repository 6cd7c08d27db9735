// A clock's slot stands for a chain of work. So a node takes over the slot of a dependency if
// nothing else has continued that chain, and otherwise begins a new one.
#include "streams/graph.h"

#include "streams/events.h"
#include "streams/handles.h"

static Operation copyOperation(Operation operation) {
    Launch *launch = &operation.launch;
    if (launch->closure)
        launch->closure = emuCopyOf(launch->closure, launch->closureBytes);
    return operation;
}

void emuClearOperations(Operations *operations) {
    for (size_t i = 0; i < operations->count; i++)
        free(operations->items[i].launch.closure);
    free(operations->items);
    *operations = (Operations){0};
}

static cudaGraphNodeType typeOf(const Operation *operation) {
    return operation->kind == OP_COPY            ? cudaGraphNodeTypeMemcpy
           : operation->kind == OP_SET           ? cudaGraphNodeTypeMemset
           : operation->kind == OP_ALLOCATE      ? cudaGraphNodeTypeMemAlloc
           : operation->kind == OP_FREE          ? cudaGraphNodeTypeMemFree
           : operation->kind == OP_RECORD        ? cudaGraphNodeTypeEventRecord
           : operation->kind == OP_WAIT          ? cudaGraphNodeTypeWaitEvent
           : operation->kind == OP_HOST_FUNCTION ? cudaGraphNodeTypeHost
                                                 : cudaGraphNodeTypeKernel;
}

// The edges are those that no longer path implies. The latest operation not yet covered is one.
static void findDependencies(Node *node, const Operations *captured, size_t index) {
    const Operation *operation = &captured->items[index];
    Clock needed = operation->clock, covered = {0};
    for (size_t i = index; i-- > 0 && !clockCovers(&covered, &needed);) {
        const Operation *earlier = &captured->items[i];
        uint64_t *last = &needed.serials[earlier->slot];
        if (*last == operation->serial) // In its own stream, it needs only what came before it.
            *last = earlier->serial;
        if (*last >= earlier->serial && covered.serials[earlier->slot] < earlier->serial) {
            APPEND(node->dependencies, i);
            joinClocks(&covered, &earlier->clock);
        }
    }
}

Graph *emuGraphOfCapture(Operations *captured) {
    Graph *graph = emuAllocate(sizeof *graph);
    for (size_t i = 0; i < captured->count; i++) {
        Node node = {.type = typeOf(&captured->items[i]), .wasCaptured = true};
        APPEND(node.work, captured->items[i]);
        findDependencies(&node, captured, i);
        APPEND(graph->nodes, node);
    }
    captured->count = 0;
    return graph;
}

// NOLINTBEGIN(misc-no-recursion): a node may hold a graph.
Graph *emuCopyGraph(const Graph *original) {
    Graph *graph = emuAllocate(sizeof *graph);
    for (size_t i = 0; i < original->nodes.count; i++) {
        const Node *from = &original->nodes.items[i];
        Node node = {.handle = from->handle,
                     .type = from->type,
                     .child = from->child ? emuCopyGraph(from->child) : NULL,
                     .wasCaptured = from->wasCaptured};
        for (size_t j = 0; j < from->work.count; j++)
            APPEND(node.work, copyOperation(from->work.items[j]));
        for (size_t j = 0; j < from->dependencies.count; j++)
            APPEND(node.dependencies, from->dependencies.items[j]);
        APPEND(graph->nodes, node);
    }
    return graph;
}

void emuFreeGraph(Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = &graph->nodes.items[i];
        emuClearOperations(&node->work);
        free(node->dependencies.items);
        if (node->child)
            emuFreeGraph(node->child);
    }
    free(graph->nodes.items);
    free(graph->order);
    free(graph);
}

cudaGraph_t emuPublishGraph(Graph *graph, int device) {
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i].handle = emuNewHandle(HANDLE_NODE, graph, device);
    return emuNewHandle(HANDLE_GRAPH, graph, device);
}

bool emuSortGraph(Graph *graph) {
    size_t count = graph->nodes.count, placed = 0, before;
    bool *isPlaced = emuAllocate(count + 1);
    graph->order = emuAllocate((count + 1) * sizeof *graph->order);
    do {
        before = placed;
        for (size_t i = 0; i < count; i++) {
            const Node *node = &graph->nodes.items[i];
            bool isReady = !isPlaced[i];
            for (size_t j = 0; isReady && j < node->dependencies.count; j++)
                isReady = isPlaced[node->dependencies.items[j]];
            if (isReady && (!node->child || node->child->order || emuSortGraph(node->child))) {
                isPlaced[i] = true;
                graph->order[placed++] = i;
            }
        }
    } while (placed > before);
    free(isPlaced);
    return placed == count;
}

// One launch's chains, and the serial of the latest work in each.
typedef struct {
    int slot;
    uint64_t latest;
} Chain;
typedef LIST(Chain) Chains;

static Chain *chainAfter(const Clock *clock, Chains *chains) {
    for (size_t i = 0; i < chains->count; i++)
        if (clock->serials[chains->items[i].slot] >= chains->items[i].latest)
            return &chains->items[i];
    APPEND(*chains, (Chain){emuNewSlot(), 0});
    return &chains->items[chains->count - 1];
}

// An event's node does at each launch what cudaEventRecord or cudaStreamWaitEvent does at its call.
static void useEvent(Operation *operation, Clock *clock) {
    Event *event = emuObjectOf(HANDLE_EVENT, operation->event);
    if (event && operation->kind == OP_RECORD) {
        operation->issuedAt = emuSeconds();
        event->recorded = true;
        event->capture = NULL;
        event->clock = *clock;
    } else if (event && !event->capture) {
        joinClocks(clock, &event->clock);
    }
}

static void launchWork(const Node *node, size_t index, Clock *clock, Stream *stream,
                       Chains *chains) {
    for (size_t i = 0; i < node->work.count; i++) {
        Operation operation = copyOperation(node->work.items[i]);
        operation.serial = ++emuOperationsIssued;
        if (!node->wasCaptured) {
            Chain *chain = chainAfter(clock, chains);
            chain->latest = operation.serial;
            operation.slot = chain->slot;
            operation.streamNumber = -(int)index - 1;
        }
        clock->serials[operation.slot] = operation.serial;
        if (operation.event)
            useEvent(&operation, clock);
        operation.clock = *clock;
        emuAdvanceStream(stream, clock);
        emuEnqueue(&operation);
    }
}

// Returns the clock at the graph's end.
static Clock launchNodes(const Graph *graph, Clock start, Stream *stream, Chains *chains) {
    Clock end = start, *ends = emuAllocate((graph->nodes.count + 1) * sizeof *ends);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        size_t index = graph->order[i];
        const Node *node = &graph->nodes.items[index];
        ends[index] = start;
        for (size_t j = 0; j < node->dependencies.count; j++)
            joinClocks(&ends[index], &ends[node->dependencies.items[j]]);
        if (node->child)
            ends[index] = launchNodes(node->child, ends[index], stream, chains);
        launchWork(node, index, &ends[index], stream, chains);
        joinClocks(&end, &ends[index]);
    }
    free(ends);
    return end;
}
// NOLINTEND(misc-no-recursion)

void emuLaunchGraph(Graph *graph, Stream *stream) {
    Chains chains = {0};
    APPEND(chains, (Chain){stream->slot, 0});
    emuAdvanceStream(stream, &graph->latestLaunch);
    graph->latestLaunch = launchNodes(graph, emuStreamClock(stream), stream, &chains);
    free(chains.items);
}
