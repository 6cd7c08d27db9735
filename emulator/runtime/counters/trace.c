#include "counters/trace.h"

#include "counters/counters.h"
#include "counters/flow.h"
#include "counters/requests.h"
#include "report/observer.h"

#include <limits.h>

enum { TRACE_LENGTH = 32768, CONTEXT_DEPTH = 16, WIDEST_ACCESS = 16, PIECES_TOLD_APART = 16 };

typedef struct {
    uintptr_t address; // Or, for a branch, whether it was taken.
    uint16_t from, node;
    uint8_t bytes;
    bool shared;
} Event;

typedef struct {
    Event *events;
    unsigned next, count;
} Trace;

static Trace traces[WARP_SIZE];
static Lanes recorded; // The lanes with events left to replay.

// Hashes the return addresses above the function that holds pc.
static uint64_t callContext(Pc pc) {
    uint64_t context = 0;
    bool above = false;
    const uintptr_t *frame = __builtin_frame_address(0);
    for (int depth = 0; depth < CONTEXT_DEPTH && onRunningStack((uintptr_t)(frame + 1)); depth++) {
        if (above)
            context = context * 1000003 + frame[1];
        above |= frame[1] - 1 == pc;
        frame = (const uintptr_t *)frame[0];
    }
    return context;
}

ALWAYS_INLINE void record(NodeKey key, uintptr_t address, size_t bytes, bool shared) {
    Trace *trace = &traces[emuRun.thread % WARP_SIZE];
    if (UNLIKELY(!trace->events))
        trace->events = emuAllocate(TRACE_LENGTH * sizeof(Event));
    if (UNLIKELY(trace->count == TRACE_LENGTH))
        emuWaitIn(&runningWarp()->paused, key.pc);
    Kernel *kernel = emuRun.launch->kernel;
    Thread *thread = &emuRun.block->threads[emuRun.thread];
    uint16_t from = thread->flowNode;
    thread->flowNode = followEdge(kernel->flow ? kernel->flow : emuFlowOf(kernel), from, key);
    trace->events[trace->count++] =
        (Event){address, from, thread->flowNode, (uint8_t)bytes, shared};
    recorded |= laneBit(emuRun.thread);
}

void emuTraceBranch(int taken, Pc pc) {
    record((NodeKey){pc, callContext(pc), EVENT_BRANCH}, taken != 0, 0, false);
}

// clang loads a float4 as four floats, all at one line and column. This joins them up again.
static bool joinsPrevious(const Access *access, EventKind kind) {
    Trace *trace = &traces[emuRun.thread % WARP_SIZE];
    if (trace->count == trace->next)
        return false;
    Event *previous = &trace->events[trace->count - 1];
    size_t joined = previous->bytes + access->bytes;
    if (previous->address + previous->bytes != access->address ||
        previous->address % WIDEST_ACCESS + joined > WIDEST_ACCESS)
        return false;
    const Node *node = &emuRun.launch->kernel->flow->nodes.items[previous->node];
    if (node->key.kind != kind || node->key.pc == access->pc)
        return false;
    const Buffer *buffer = mappedBufferAt(access->address);
    Location where = emuLocate(access->pc);
    if (!where.column || where.column != node->where.column || where.line != node->where.line)
        return false;
    if (buffer && buffer->elementBytes & (buffer->elementBytes - 1)) // A float3 is no vector.
        return false;
    previous->bytes = (uint8_t)joined;
    return true;
}

void emuTraceAccess(const Access *access, bool shared) {
    EventKind kind = access->style == STYLE_ATOMIC ? EVENT_ATOMIC
                     : access->writes              ? EVENT_WRITE
                                                   : EVENT_READ;
    if (joinsPrevious(access, kind))
        return;
    // A GPU moves 1, 2, 4, 8 or 16 aligned bytes at once, and any other struct a word at a time.
    size_t piece = access->bytes;
    if (piece > WIDEST_ACCESS || piece & (piece - 1))
        piece = MIN(piece & -piece, sizeof(uint32_t));
    uint64_t context = callContext(access->pc);
    for (size_t i = 0; i * piece < access->bytes; i++)
        record((NodeKey){access->pc, context + MIN(i, PIECES_TOLD_APART), kind},
               access->address + i * piece, piece, shared);
}

static const Event *nextEvent(unsigned lane) {
    return &traces[lane].events[traces[lane].next];
}

static void countBranch(Line *line, Lanes lanes) {
    unsigned taken = 0;
    FOR_EACH_LANE(lane, lanes)
    taken += (unsigned)nextEvent(lane)->address;
    TALLY_LINE(line, branches, 1);
    TALLY_LINE(line, divergentBranches, taken != 0 && taken != countLanes(lanes));
}

static unsigned observed(const Node *node, const Request *request, Lanes lanes, unsigned cost) {
    if (observesRequests())
        emuObserver->request(node, request, lanes, cost);
    return cost;
}

static void countRequest(const Node *node, Lanes lanes) {
    Line *line = node->line;
    Request request;
    request.bytes = 0;
    Lanes inShared = 0;
    FOR_EACH_LANE(lane, lanes) {
        const Event *event = nextEvent(lane);
        request.addresses[lane] = event->address;
        request.bytes = MAX(request.bytes, event->bytes);
        inShared |= (Lanes)event->shared << lane;
    }
    if (node->key.kind == EVENT_ATOMIC) {
        TALLY_LINE(line, atomics, countLanes(lanes));
        TALLY_LINE(line, sharedAtomics, countLanes(inShared));
        TALLY_LINE(line, atomicConflicts, emuBankConflicts(&request, inShared));
        observed(node, &request, lanes, 0);
        return;
    }
    if (inShared) {
        TALLY_LINE(line, sharedRequests, 1);
        TALLY_LINE(line, bankConflicts,
                   observed(node, &request, inShared, emuBankConflicts(&request, inShared)));
    }
    Lanes inGlobal = lanes & ~inShared;
    if (inGlobal) {
        TALLY_LINE(line, globalRequests, 1);
        TALLY_LINE(line, globalSectors,
                   observed(node, &request, inGlobal, emuSectors(&request, inGlobal)));
    }
}

// Advances the lanes that are furthest behind by one event.
static void replayStep(const FlowGraph *graph) {
    unsigned lowest = UINT_MAX;
    Lanes lanes = 0;
    FOR_EACH_LANE(lane, recorded) {
        unsigned rank = rankOfStep(graph, nextEvent(lane)->from, nextEvent(lane)->node);
        if (rank < lowest) {
            lowest = rank;
            lanes = 0;
        }
        lanes |= (Lanes)(rank == lowest) << lane;
    }

    const Node *node = &graph->nodes.items[nextEvent(firstLane(lanes))->node];
    if (node->key.kind == EVENT_BRANCH)
        countBranch(node->line, lanes);
    else
        countRequest(node, lanes);

    FOR_EACH_LANE(lane, lanes) {
        Trace *trace = &traces[lane];
        if (++trace->next == trace->count) {
            trace->next = trace->count = 0;
            recorded &= ~laneBit(lane);
        }
    }
}

// Stops when a lane of `paused` runs out of events, since what it does next is not yet known.
static void replay(Lanes paused) {
    FlowGraph *graph = emuFlowOf(emuRun.launch->kernel);
    emuRankNodes(graph);
    while (recorded && (recorded & paused) == paused)
        replayStep(graph);
}

void emuReplayTraces(void) {
    replay(0);
}

Lanes emuMakeRoomInTraces(Lanes paused) {
    replay(paused);
    Lanes withRoom = 0;
    FOR_EACH_LANE(lane, paused) {
        Trace *trace = &traces[lane];
        trace->count -= trace->next;
        memmove(trace->events, nextEvent(lane), trace->count * sizeof(Event));
        trace->next = 0;
        withRoom |= (Lanes)(trace->count < TRACE_LENGTH) << lane;
    }
    return withRoom;
}
