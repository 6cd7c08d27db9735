// A read waits only if it follows the lane's own write, so the watchdog still sees polls in a row.
#include "workers/lockstep.h"

#include "support/settings.h"
#include "workers/lanes.h"

void emuKeepInStep(const Access *access) {
    if (emuWorker.mode == MODE_SCREENED || (emuSettings.checks && !emuSettings.tolerateRaces))
        return;
    Warp *warp = emuWorker.running.warp;
    Lanes lane = laneBit(threadNumber(access->by));
    bool waits = access->writes || warp->wroteInStep & lane;
    warp->wroteInStep = access->writes ? warp->wroteInStep | lane : warp->wroteInStep & ~lane;
    if (waits && warp->live != lane)
        waitIn(warp, &warp->inStep, access->pc);
}
