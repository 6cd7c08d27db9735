// Children run in the order of their launches, each with all its descendants, and tail launches
// after the others. That order keeps every promise of a kernel's streams and events.
#include "workers/children.h"

#include "report/diagnostic.h"
#include "report/stop.h"
#include "support/settings.h"

// What the watchdog allows a chain of launches, in its steps for each.
enum { STEPS_PER_GENERATION = 1000 };

typedef struct {
    Launch launch;
    bool isTail;
    int64_t generation;
} Child;

static LIST(Child) newborn; // Of the running launch.
static LIST(Child) waiting; // The next to run is last.
static int64_t generation;  // Of the running launch; the host's are 0.

void emuAddChild(const Launch *child, bool isTail) {
    APPEND(newborn, (Child){*child, isTail, generation + 1});
}

static _Noreturn void stopEndlessChain(const Launch *launch) {
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_ENDLESS_KERNEL, launch->launchedAt, 0);
    emuAppend(&diagnostic->title, "the launches of kernel %s seem never to end",
              launch->kernel->source->name);
    emuAppend(&diagnostic->detail, "each of %lld launches was made by the one before it",
              (long long)generation);
    emuAppend(&diagnostic->hint, "check that the recursion can stop. If it is just deep, raise "
                                 "CUEMU_MAX_STEPS.");
    emuStopProgram();
}

bool emuTakeChild(Launch *child) {
    for (int tails = 1; tails >= 0; tails--)
        for (size_t i = newborn.count; i-- > 0;)
            if (newborn.items[i].isTail == tails)
                APPEND(waiting, newborn.items[i]);
    newborn.count = 0;
    generation = waiting.count ? waiting.items[waiting.count - 1].generation : 0;
    if (!generation)
        return false;
    *child = waiting.items[--waiting.count].launch;
    if (generation > emuSettings.maxSteps / STEPS_PER_GENERATION)
        stopEndlessChain(child);
    return true;
}
