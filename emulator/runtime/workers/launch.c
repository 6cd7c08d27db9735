// Chooses how a launch runs. With the checks on, it is screened on every core, and run again
// exactly only if the screen has a doubt. Both ways give the same memory, output and counts, so the
// choice, which may depend on the clock, is never seen.
#include "workers/launch.h"

#include "checks/races.h"
#include "counters/totals.h"
#include "model/device.h"
#include "report/observer.h"
#include "report/output.h"
#include "report/progress.h"
#include "support/cores.h"
#include "support/settings.h"
#include "workers/children.h"
#include "workers/grid.h"
#include "workers/turns.h"

// Each waiting thread has a stack of two mappings, and Linux allows a process 65530.
enum { MOST_STACKS = 16384 };
enum { MOST_PLANS_TRIED = 32, LONGEST_BACK_OFF = 10 };

// A shorter launch is over before other cores would have joined it.
static const double WORTH_SHARING_SECONDS = 20e-6;

extern unsigned char cuemuParameters[CUEMU_MAX_PARAMETER_BYTES];

static double threadsOf(const Launch *launch) {
    return (double)volumeOf(launch->grid) * (double)volumeOf(launch->block);
}

static unsigned coresFor(const Attempt *attempt) {
    const Launch *launch = attempt->launch;
    double seconds = launch->kernel->secondsPerThread * threadsOf(launch);
    bool needsOne = attempt->mode == MODE_EXACT || hasClusters(launch) ||
                    (attempt->mode == MODE_UNCHECKED &&
                     (attempt->counting || launch->cooperative || launch->kernel->source->mayWait));
    if (needsOne || (seconds > 0 && seconds < WORTH_SHARING_SECONDS))
        return 1;
    return (unsigned)MIN(MIN(emuSettings.workers, volumeOf(launch->grid)),
                         MOST_STACKS / volumeOf(launch->block));
}

// Adds the worker's counts to the kernel, unless that is null.
static void collectCounts(Worker *worker, Kernel *kernel) {
    if (kernel && emuSettings.checks) {
        kernel->bytesRead += worker->traffic.read;
        kernel->bytesWritten += worker->traffic.written;
    }
    if (kernel && worker->pagesOnDemand)
        emuAddToKernel(kernel, &(cuemuCounters){.pagesOnDemand = worker->pagesOnDemand});
    worker->traffic = (Traffic){0};
    worker->pagesOnDemand = 0;
    emuFinishReplay(&worker->replay, kernel);
}

typedef enum { ATTEMPT_STANDS, ATTEMPT_NEEDS_PLAN, ATTEMPT_IN_DOUBT } Outcome;

static Outcome conclude(const Attempt *attempt) {
    Kernel *kernel = attempt->launch->kernel;
    bool stands = attempt->mode != MODE_SCREENED || !emuWorkersStopped();
    Outcome outcome = stands ? ATTEMPT_STANDS : ATTEMPT_IN_DOUBT;
    for (size_t core = 0; core < MAX_WORKERS; core++) {
        Worker *worker = attempt->workers[core];
        if (!worker)
            continue;
        if (worker->screen.wanted.key) {
            emuKeepPlan(kernel, worker->screen.wanted);
            outcome = ATTEMPT_NEEDS_PLAN;
        }
        emuFinishScreen(&worker->screen, stands);
        collectCounts(worker, stands ? kernel : NULL);
    }
    if (stands && attempt->counting)
        emuPriceLaunch(attempt->launch);
    return outcome;
}

static Outcome attemptLaunch(const Launch *launch, Mode mode) {
    static uint64_t attempts, blocks;
    Attempt attempt = {.launch = launch,
                       .mode = mode,
                       .counting = emuSettings.printCounters || emuProgramIsCounting || emuObserver,
                       .number = ++attempts,
                       .firstSerial = blocks + 1};
    blocks += volumeOf(launch->grid);
    unsigned cores = coresFor(&attempt);
    size_t printed = emuDeviceOutput.length;
    double startedAt = emuSeconds();
    emuOpenTurns(volumeOf(launch->grid), cores);
    emuRunOnCores(cores, emuWorkOnGrid, &attempt);

    Outcome outcome = conclude(&attempt);
    launch->kernel->takesTurns |= emuTurnsWereAwaited();
    if (outcome == ATTEMPT_STANDS)
        launch->kernel->secondsPerThread = (emuSeconds() - startedAt) * cores / threadsOf(launch);
    else
        emuDeviceOutput.length = printed;
    return outcome;
}

// Returns whether the launch is done.
static bool screenLaunch(const Launch *launch) {
    Kernel *kernel = launch->kernel;
    if (!launch->isAlone || launch->cooperative || hasClusters(launch) || emuObserver ||
        emuSettings.debug)
        return false;
    if (kernel->exactRunsDue) {
        kernel->exactRunsDue--;
        return false;
    }
    Outcome outcome = ATTEMPT_NEEDS_PLAN;
    for (int plans = 0; outcome == ATTEMPT_NEEDS_PLAN && plans < MOST_PLANS_TRIED; plans++)
        outcome = attemptLaunch(launch, MODE_SCREENED);
    // A kernel that fails again and again is screened ever more rarely.
    kernel->exactRunsDue = outcome == ATTEMPT_STANDS ? 0 : (1u << kernel->failedScreens) - 1;
    kernel->failedScreens =
        outcome == ATTEMPT_STANDS ? 0 : MIN(kernel->failedScreens + 1, LONGEST_BACK_OFF);
    return outcome == ATTEMPT_STANDS;
}

static void runGrid(const Launch *launch) {
    emuAddToKernel(launch->kernel,
                   &(cuemuCounters){.launches = 1,
                                    .threads = volumeOf(launch->grid) * volumeOf(launch->block)});
    emuStartLaunchOrder();
    if (emuSettings.skipKernels)
        return;
    memcpy(cuemuParameters, launch->closure, launch->closureBytes);
    emuNoteLaunchBegun();
    if (emuObserver)
        emuObserver->launchBegins(launch);
    if (!emuSettings.checks)
        attemptLaunch(launch, MODE_UNCHECKED);
    else if (!screenLaunch(launch))
        attemptLaunch(launch, MODE_EXACT);
    settleRacingWrite();
    emuFlushDiagnostics();
    if (emuDeviceOutput.length > OUTPUT_BUFFER_BYTES)
        emuFlushDeviceOutput();
    if (emuObserver)
        emuObserver->launchEnds(launch, !emuDevices[launch->device].fault);
}

void emuRunLaunch(const Launch *launch) {
    runGrid(launch);
    for (Launch child; emuTakeChild(&child); free(child.closure)) {
        nextEpoch(); // It comes after all that its parent did.
        if (!emuDevices[child.device].fault)
            runGrid(&child);
    }
}

void emuCutLaunchShort(void) {
    if (emuWorker.mode == MODE_HOST || !emuWorker.running.block)
        return;
    if (emuWorker.counting)
        emuReplayTraces(&emuWorker.replay, &emuWorker.running);
    collectCounts(&emuWorker, emuWorker.running.launch->kernel);
}
