// The lanes of a warp run one after another here, but together on a GPU. So each lane's branches
// and accesses are recorded, and then replayed side by side to find the warp's requests.
#ifndef CUEMU_COUNTERS_REPLAY_H
#define CUEMU_COUNTERS_REPLAY_H

#include "counters/meter.h"
#include "model/access.h"

typedef struct {
    struct Event *events;
    unsigned next, count;
} Trace;

// What is counted at no node of the graph.
typedef struct {
    Line line;
    Usage usage;
} OtherLine;

// One worker's.
typedef struct {
    FlowGraph graph;
    LIST(OtherLine) otherLines;
    Meter meter;
    Trace traces[WARP_SIZE];
    Lanes recorded;       // The lanes with events left to replay.
    void (*pause)(Pc pc); // Holds the running thread until its trace has room.
} Replay;

// `isAlone` is false if other blocks of this worker have yet to finish.
void emuStartReplayBlock(Replay *replay, Block *block, bool isAlone);

void emuRecordBranch(Replay *replay, const Running *by, bool taken, const char *work, Pc pc);
void emuRecordAccess(Replay *replay, const Access *access, Space space);
void emuRecordProduct(Replay *replay, cuemuProduct product, Pc pc);
cuemuCounters *emuCountersAt(Replay *replay, Pc pc);

// Replays enough for some of the paused lanes to go on, and returns those.
Lanes emuMakeRoomInTraces(Replay *replay, const Running *by, Lanes paused);

// Replays everything, when the running warp can go no further.
void emuReplayTraces(Replay *replay, const Running *by);

// Adds what was counted to the kernel, unless that is null, and forgets it.
void emuFinishReplay(Replay *replay, Kernel *kernel);
void emuFreeReplay(Replay *replay);

#endif
