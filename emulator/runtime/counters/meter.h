// Charges each step of a replayed warp to the parts of a GPU that it keeps busy, and follows how
// long the warp would take if it ran alone.
#ifndef CUEMU_COUNTERS_METER_H
#define CUEMU_COUNTERS_METER_H

#include "counters/cost.h"
#include "counters/flow.h"
#include "report/observer.h"

// A loop that a branch has left to a few lanes of a warp, and how long it has run.
typedef struct {
    Location branch;
    uint64_t ticks;
} LoneLoop;

// One worker's. A round runs each warp of a block once: from one barrier to the next.
typedef struct {
    Demand demand;
    Duration block;
    LoneLoop blockLone; // Those that held up its rounds.
    struct {
        Duration slowest, all;
        Usage *splitBy; // Of the slowest warp.
        LoneLoop lone;  // Of the same.
    } round;
    uint64_t blockSerial;
    bool isFirstRound;

    struct { // The running warp's, in this round.
        Duration taken;
        Usage *splitBy; // The branch that left only some of its lanes active.
        struct {
            Location where;
            Lanes few;         // Its smaller side, if that is very small.
            unsigned branches; // That those have met since.
            uint64_t noted;    // `taken`, at the latest branch.
        } split;
        LoneLoop lone;
        struct {
            unsigned loads, fromGlobal, passes;
            bool missed;
            uint64_t *blamed;
        } inFlight;
    } warp;
} Meter;

typedef enum { IN_GLOBAL, IN_SHARED, IN_CONSTANT, PLACES } MemoryPlace;

// `isAsync` is for a load that no thread waits for.
void emuMeterRequest(Meter *meter, const Running *by, Node *node, const Request *request,
                     Lanes lanes, MemoryPlace place, bool isAsync);
void emuMeterBranch(Meter *meter, const Running *by, Node *node, Lanes lanes, Lanes taken);
void emuMeterProduct(Meter *meter, Usage *usage, cuemuProduct product);

// The running warp has reached a barrier or its end. `start` is the graph's first node.
void emuMeterPause(Meter *meter, const Running *by, Node *start);

// When the launch has ended.
void emuHandInNode(const Node *node, Kernel *kernel);
// Empties the meter. With a null kernel, what it held is dropped.
void emuHandInMeter(Meter *meter, Kernel *kernel);

#endif
