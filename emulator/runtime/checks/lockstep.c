// Without volatile, a race or two within a warp are more likely a missing barrier, and are left
// alone.
#include "checks/lockstep.h"

#include "report/diagnostic.h"

enum { STEPS_THAT_SHOW_IT = 3 };

static bool isRaceInWarp(const Diagnostic *race) {
    return race->state == STATE_PENDING && !race->crossesWarps &&
           !(race->excused && *race->excused) &&
           (race->kind == KIND_SHARED_RACE || race->kind == KIND_GLOBAL_RACE);
}

static bool isSymptom(const Diagnostic *other, const Diagnostic *first) {
    return other->about == first->about &&
           (isRaceInWarp(other) ||
            (other->state == STATE_PENDING && other->kind == KIND_UNINITIALIZED_READ));
}

static bool countsOnLockstep(const Diagnostic *first, const Launch *launch) {
    size_t steps = 0;
    bool lacksBarrier = false;
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        const Diagnostic *other = emuDiagnostics.items[i];
        steps += other->about == first->about && isRaceInWarp(other);
        lacksBarrier |= other->about == first->about && other->crossesWarps;
    }
    return first->isVolatile || launch->kernel->countsOnLockstep ||
           (steps >= STEPS_THAT_SHOW_IT && !lacksBarrier && volumeOf(launch->block) > WARP_SIZE);
}

void emuMergeLockstepRaces(const Launch *launch) {
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        Diagnostic *first = emuDiagnostics.items[i];
        if (!isRaceInWarp(first) || !countsOnLockstep(first, launch))
            continue;
        for (size_t j = 0; j < emuDiagnostics.count; j++)
            if (j != i && isSymptom(emuDiagnostics.items[j], first))
                emuDiagnostics.items[j]->state = STATE_DROPPED;
        first->state = launch->kernel->countsOnLockstep ? STATE_DROPPED : STATE_PENDING;
        launch->kernel->countsOnLockstep = true;
        first->hint.length = 0;
        emuAppend(&first->hint,
                  "the lanes of a warp need not run in lockstep, and volatile does not make them. "
                  "In each step, "
                  "read into a temporary, call __syncwarp(), write, and call __syncwarp() again; "
                  "or use shuffles.%s",
                  first->isVolatile ? " CUEMU_TOLERATE_RACES=1 gives the lockstep answer." : "");
    }
}
