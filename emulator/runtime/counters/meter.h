// Charges each step of a replayed warp to the parts of a GPU that it keeps busy, and follows how
// long the warp would take if it ran alone.
#ifndef CUEMU_COUNTERS_METER_H
#define CUEMU_COUNTERS_METER_H

#include "counters/cost.h"
#include "counters/flow.h"
#include "report/observer.h"

// One worker's. A round runs each warp of a block once: from one barrier to the next.
typedef struct {
    Demand demand;
    Duration block;
    struct {
        Duration slowest, all;
        Usage *splitBy; // Of the slowest warp.
    } round;
    uint64_t blockSerial;
    bool isFirstRound;

    struct { // The running warp's, in this round.
        Duration taken;
        Usage *splitBy; // The branch that left only some of its lanes active.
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
