// Counts go to the nodes of the worker's own graph, and reach the kernel only when a launch ends.
#include "counters/replay.h"

#include "counters/requests.h"
#include "counters/totals.h"

#include <limits.h>

enum { TRACE_LENGTH = 32768, CONTEXT_DEPTH = 16, WIDEST_ACCESS = 16, PIECES_TOLD_APART = 16 };

typedef struct Event {
    uintptr_t address; // Or, for a branch, whether it was taken.
    uint16_t from, node;
    uint8_t bytes;
    uint8_t place; // A MemoryPlace.
    bool isAsync;
} Event;

// Hashes the return addresses above the function that holds pc.
ALWAYS_INLINE uint64_t callContext(const Running *by, Pc pc) {
    uint64_t context = 0;
    bool above = false;
    const uintptr_t *frame = __builtin_frame_address(0);
    for (int depth = 0; depth < CONTEXT_DEPTH && isOnOwnStack(by, (uintptr_t)(frame + 1));
         depth++) {
        if (above)
            context = context * 1000003 + frame[1];
        above |= frame[1] - 1 == pc;
        frame = (const uintptr_t *)frame[0];
    }
    return context;
}

ALWAYS_INLINE void record(Replay *replay, const Running *by, NodeKey key, Event event) {
    unsigned thread = threadNumber(by);
    Trace *trace = &replay->traces[thread % WARP_SIZE];
    if (UNLIKELY(!trace->events))
        trace->events = emuAllocate(TRACE_LENGTH * sizeof(Event));
    if (UNLIKELY(trace->count == TRACE_LENGTH))
        replay->pause(key.pc);
    event.from = by->block->flowNodes[thread];
    event.node = by->block->flowNodes[thread] = followEdge(&replay->graph, by, event.from, key);
    trace->events[trace->count++] = event;
    replay->recorded |= laneBit(thread);
}

void emuStartReplayBlock(Replay *replay, Block *block, bool isAlone) {
    if (isAlone)
        emuForgetEdges(&replay->graph);
    replay->meter.isFirstRound = true;
    memset(block->flowNodes, 0, sizeof block->flowNodes[0] * block->warpCount * WARP_SIZE);
}

void emuRecordBranch(Replay *replay, const Running *by, bool taken, const char *work, Pc pc) {
    record(replay, by, (NodeKey){pc, callContext(by, pc), EVENT_BRANCH}, (Event){.address = taken});
    replay->graph.nodes.items[by->block->flowNodes[threadNumber(by)]].work = work;
}

static OtherLine *otherLineAt(Replay *replay, Pc pc) {
    Location where = emuLocateCaller(pc);
    for (size_t i = 0; i < replay->otherLines.count; i++)
        if (emuSameLine(replay->otherLines.items[i].line.where, where))
            return &replay->otherLines.items[i];
    APPEND(replay->otherLines, (OtherLine){.line.where = where});
    return &replay->otherLines.items[replay->otherLines.count - 1];
}

cuemuCounters *emuCountersAt(Replay *replay, Pc pc) {
    return &otherLineAt(replay, pc)->line.counters;
}

void emuRecordProduct(Replay *replay, cuemuProduct product, Pc pc) {
    OtherLine *other = otherLineAt(replay, pc);
    other->line.counters.matrixProducts++;
    emuMeterProduct(&replay->meter, &other->usage, product);
}

// clang loads a float4 as four floats, all at one line and column. This joins them up again.
static bool joinsPrevious(Replay *replay, const Access *access, EventKind kind) {
    Trace *trace = &replay->traces[threadNumber(access->by) % WARP_SIZE];
    if (trace->count == trace->next)
        return false;
    Event *previous = &trace->events[trace->count - 1];
    size_t joined = previous->bytes + access->bytes;
    if (previous->address + previous->bytes != access->address ||
        previous->address % WIDEST_ACCESS + joined > WIDEST_ACCESS)
        return false;
    const Node *node = &replay->graph.nodes.items[previous->node];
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

// An asynchronous copy is the one instruction that both reads global memory and writes shared.
static void markAsyncCopy(Replay *replay, const Access *write) {
    Trace *trace = &replay->traces[threadNumber(write->by) % WARP_SIZE];
    Event *read = trace->count > trace->next ? &trace->events[trace->count - 1] : NULL;
    if (read && read->place == IN_GLOBAL &&
        replay->graph.nodes.items[read->node].key.pc == write->pc)
        read->isAsync = true;
}

void emuRecordAccess(Replay *replay, const Access *access, Space space) {
    MemoryPlace place = space == SPACE_SHARED     ? IN_SHARED
                        : space == SPACE_CONSTANT ? IN_CONSTANT
                                                  : IN_GLOBAL;
    EventKind kind = access->style == STYLE_ATOMIC ? EVENT_ATOMIC
                     : access->writes              ? EVENT_WRITE
                                                   : EVENT_READ;
    if (joinsPrevious(replay, access, kind))
        return;
    if (place == IN_SHARED && kind == EVENT_WRITE)
        markAsyncCopy(replay, access);
    // A GPU moves 1, 2, 4, 8 or 16 aligned bytes at once, and any other struct a word at a time.
    size_t piece = access->bytes;
    if (piece > WIDEST_ACCESS || piece & (piece - 1))
        piece = MIN(piece & -piece, sizeof(uint32_t));
    uint64_t context = callContext(access->by, access->pc);
    for (size_t i = 0; i * piece < access->bytes; i++)
        record(replay, access->by, (NodeKey){access->pc, context + MIN(i, PIECES_TOLD_APART), kind},
               (Event){.address = access->address + i * piece,
                       .bytes = (uint8_t)piece,
                       .place = place});
}

static const Event *nextEvent(const Replay *replay, unsigned lane) {
    return &replay->traces[lane].events[replay->traces[lane].next];
}

static void countBranch(Replay *replay, const Running *by, Node *node, Lanes lanes) {
    Lanes taken = 0;
    FOR_EACH_LANE(lane, lanes)
    taken |= (Lanes)nextEvent(replay, lane)->address << lane;
    node->line.counters.branches++;
    node->line.counters.divergentBranches += taken != 0 && taken != lanes;
    emuMeterBranch(&replay->meter, by, node, lanes, taken);
}

static unsigned observed(const Running *by, const Request *request, Lanes lanes, unsigned cost) {
    if (emuObserver)
        emuObserver->request(by, request, lanes, cost);
    return cost;
}

static void countRequest(Replay *replay, const Running *by, Node *node, Lanes lanes) {
    cuemuCounters *counters = &node->line.counters;
    Request request;
    request.bytes = 0;
    request.where = node->line.where;
    request.kind = node->key.kind == EVENT_ATOMIC  ? REQUEST_ATOMIC
                   : node->key.kind == EVENT_WRITE ? REQUEST_WRITE
                                                   : REQUEST_READ;
    Lanes in[PLACES] = {0};
    bool isAsync = false;
    FOR_EACH_LANE(lane, lanes) {
        const Event *event = nextEvent(replay, lane);
        request.addresses[lane] = event->address;
        request.bytes = MAX(request.bytes, event->bytes);
        in[event->place] |= laneBit(lane);
        isAsync |= event->isAsync;
    }
    for (MemoryPlace place = 0; place < PLACES; place++)
        if (in[place])
            emuMeterRequest(&replay->meter, by, node, &request, in[place], place, isAsync);
    counters->asyncCopies += isAsync;
    Lanes inShared = in[IN_SHARED], inGlobal = in[IN_GLOBAL];
    if (request.kind == REQUEST_ATOMIC) {
        counters->atomics += countLanes(lanes);
        counters->sharedAtomics += countLanes(inShared);
        counters->atomicConflicts += emuBankConflicts(&request, inShared);
        observed(by, &request, lanes, 0);
        return;
    }
    if (inShared) {
        counters->sharedRequests++;
        counters->bankConflicts +=
            observed(by, &request, inShared, emuBankConflicts(&request, inShared));
    }
    if (inGlobal) {
        counters->globalRequests++;
        counters->globalSectors += observed(by, &request, inGlobal, emuSectors(&request, inGlobal));
    }
}

// Advances the lanes that are furthest behind by one event.
static void replayStep(Replay *replay, const Running *by) {
    unsigned lowest = UINT_MAX;
    Lanes lanes = 0;
    FOR_EACH_LANE(lane, replay->recorded) {
        const Event *event = nextEvent(replay, lane);
        unsigned rank = rankOfStep(&replay->graph, event->from, event->node);
        if (rank < lowest) {
            lowest = rank;
            lanes = 0;
        }
        lanes |= (Lanes)(rank == lowest) << lane;
    }

    Node *node = &replay->graph.nodes.items[nextEvent(replay, firstLane(lanes))->node];
    if (node->key.kind == EVENT_BRANCH)
        countBranch(replay, by, node, lanes);
    else
        countRequest(replay, by, node, lanes);

    FOR_EACH_LANE(lane, lanes) {
        Trace *trace = &replay->traces[lane];
        if (++trace->next == trace->count) {
            trace->next = trace->count = 0;
            replay->recorded &= ~laneBit(lane);
        }
    }
}

// Stops when a lane of `paused` runs out of events, since what it does next is not yet known.
static void replayUntil(Replay *replay, const Running *by, Lanes paused) {
    if (replay->recorded)
        emuRankNodes(&replay->graph);
    while (replay->recorded && (replay->recorded & paused) == paused)
        replayStep(replay, by);
}

void emuReplayTraces(Replay *replay, const Running *by) {
    replayUntil(replay, by, 0);
    if (by->warp)
        emuMeterPause(&replay->meter, by, &replay->graph.nodes.items[0]);
}

Lanes emuMakeRoomInTraces(Replay *replay, const Running *by, Lanes paused) {
    replayUntil(replay, by, paused);
    Lanes withRoom = 0;
    FOR_EACH_LANE(lane, paused) {
        Trace *trace = &replay->traces[lane];
        trace->count -= trace->next;
        memmove(trace->events, nextEvent(replay, lane), trace->count * sizeof(Event));
        trace->next = 0;
        withRoom |= (Lanes)(trace->count < TRACE_LENGTH) << lane;
    }
    return withRoom;
}

void emuFinishReplay(Replay *replay, Kernel *kernel) {
    if (replay->graph.nodes.count == 0) // Nothing was counted.
        return;
    for (size_t i = 0; kernel && i < replay->graph.nodes.count; i++) {
        if (i > 0)
            emuAddToLine(kernel, &replay->graph.nodes.items[i].line);
        emuHandInNode(&replay->graph.nodes.items[i], kernel);
    }
    for (size_t i = 0; kernel && i < replay->otherLines.count; i++) {
        emuAddToLine(kernel, &replay->otherLines.items[i].line);
        emuAddUsage(replay->otherLines.items[i].line.where, &replay->otherLines.items[i].usage);
    }
    emuHandInMeter(&replay->meter, kernel);
    emuForgetNodes(&replay->graph);
    replay->otherLines.count = 0;
    FOR_EACH_LANE(lane, replay->recorded)
    replay->traces[lane].next = replay->traces[lane].count = 0;
    replay->recorded = 0;
}

void emuFreeReplay(Replay *replay) {
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        free(replay->traces[lane].events);
    free(replay->graph.nodes.items);
    free(replay->otherLines.items);
}
