// Chooses how a launch runs. With the checks on, it is screened on every core, and run again
// exactly only if the screen has a doubt. Both ways give the same memory, output and counts, so the
// choice, which may depend on the clock, is never seen.
#include "workers/launch.h"

#include "checks/lockstep.h"
#include "checks/nan.h"
#include "checks/races.h"
#include "counters/totals.h"
#include "model/device.h"
#include "report/observer.h"
#include "report/output.h"
#include "report/progress.h"
#include "support/settings.h"
#include "workers/attempt.h"
#include "workers/children.h"

enum { MOST_PLANS_TRIED = 32, LONGEST_BACK_OFF = 10 };

extern unsigned char cuemuParameters[CUEMU_MAX_PARAMETER_BYTES];

// Unless only lanes were absent and nothing came of it, the exact run follows and names the line.
static Verdict tryOtherValues(const Launch *launch, const Outcome *first) {
    static const uint32_t fills[] = {FILL_HIGH, FILL_LOW, POISON};
    bool onlyLanes = first->undefined == FROM_ABSENT_LANE;
    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        Trial trial = {fills[i], first, onlyLanes && fills[i] == FILL_LOW};
        Outcome outcome = emuAttemptLaunch(launch, MODE_SCREENED, trial);
        if (outcome.digest != first->digest) {
            emuTrials.used = first->undefined;
            return ATTEMPT_IN_DOUBT;
        }
        if (trial.mayStand) {
            launch->kernel->dropsAbsentLanes = true;
            return outcome.verdict;
        }
    }
    emuTrials.dropped = first->undefined;
    return ATTEMPT_IN_DOUBT;
}

static Verdict screen(const Launch *launch) {
    // Zero first: it is the least likely to send a loop or an index astray.
    Trial trial = {.fill = launch->kernel->dropsAbsentLanes ? FILL_HIGH : 0};
    Outcome outcome = {.verdict = ATTEMPT_NEEDS_PLAN};
    for (int plans = 0; outcome.verdict == ATTEMPT_NEEDS_PLAN && plans < MOST_PLANS_TRIED; plans++)
        outcome = emuAttemptLaunch(launch, MODE_SCREENED, trial);
    if (outcome.verdict != ATTEMPT_MET_UNDEFINED)
        return outcome.verdict;
    return tryOtherValues(launch, &outcome);
}

// A kernel that fails again and again is screened ever more rarely.
static Verdict screenIfWorthwhile(const Launch *launch) {
    Kernel *kernel = launch->kernel;
    if (!launch->isAlone || launch->cooperative || hasClusters(launch) || emuObserver ||
        emuSettings.debug)
        return ATTEMPT_IN_DOUBT;
    if (kernel->exactRunsDue) {
        kernel->exactRunsDue--;
        return ATTEMPT_IN_DOUBT;
    }
    Verdict verdict = screen(launch);
    bool helped = verdict == ATTEMPT_STANDS || emuTrials.dropped;
    kernel->exactRunsDue = helped ? 0 : (1u << kernel->failedScreens) - 1;
    kernel->failedScreens = helped ? 0 : MIN(kernel->failedScreens + 1, LONGEST_BACK_OFF);
    return verdict;
}

static void runChecked(const Launch *launch) {
    emuTrials = (Trials){0};
    Verdict verdict = screenIfWorthwhile(launch);
    if (verdict == ATTEMPT_STANDS)
        return;
    emuWatchForNan(launch->kernel, verdict == ATTEMPT_MADE_NAN);
    emuAttemptLaunch(launch, MODE_EXACT, (Trial){0});
    emuStopWatchingForNan();
    settleRacingWrite();
    emuMergeLockstepRaces(launch);
}

NOINLINE void cuemuKernelEnded(void) {
    __asm__ volatile("");
}

static void runGrid(const Launch *launch) {
    emuAddToKernel(launch->kernel,
                   &(cuemuCounters){.launches = 1,
                                    .threads = volumeOf(launch->grid) * volumeOf(launch->block)});
    emuStartLaunchOrder();
    emuForgetHandoffs();
    if (emuSettings.skipKernels)
        return;
    memcpy(cuemuParameters, launch->closure, launch->closureBytes);
    emuNoteLaunchBegun();
    size_t printed = emuDeviceOutput.length;
    if (emuObserver)
        emuObserver->launchBegins(launch);
    if (emuSettings.checks)
        runChecked(launch);
    else
        emuAttemptLaunch(launch, MODE_UNCHECKED, (Trial){0});
    emuDevices[launch->device].hasUsed[cudaLimitPrintfFifoSize] |=
        emuDeviceOutput.length != printed;
    emuFlushDiagnostics();
    if (emuDeviceOutput.length > OUTPUT_BUFFER_BYTES)
        emuFlushDeviceOutput();
    if (emuObserver)
        emuObserver->launchEnds(launch, !emuDevices[launch->device].fault);
    cuemuKernelEnded();
}

void emuRunLaunch(const Launch *launch) {
    runGrid(launch);
    for (Launch child; emuTakeChild(&child); free(child.closure)) {
        nextEpoch(); // It comes after all that its parent did.
        if (!emuDevices[child.device].fault)
            runGrid(&child);
    }
}
