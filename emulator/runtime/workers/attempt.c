// Nothing of an attempt is seen until it is known to stand: memory, output and counts all wait.
#include "workers/attempt.h"

#include "checks/nan.h"
#include "counters/totals.h"
#include "report/observer.h"
#include "report/output.h"
#include "support/cores.h"
#include "support/settings.h"
#include "workers/grid.h"
#include "workers/turns.h"

// Each waiting thread has a stack of two mappings, and Linux allows a process 65530.
enum { MOST_STACKS = 16384 };

// A shorter launch is over before other cores would have joined it.
static const double WORTH_SHARING_SECONDS = 20e-6;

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

static bool mayHaveMadeNan(const Attempt *attempt) {
    bool invalid = false;
    for (unsigned i = 0; i < attempt->joined; i++)
        invalid |= attempt->workers[i]->hadInvalidResult && !attempt->launch->kernel->storedNan;
    for (unsigned i = 0; invalid && i < attempt->joined; i++)
        if (emuChangesHoldNan(&attempt->workers[i]->screen.undo))
            return true;
    return false;
}

// `printed` is where its output starts.
static Outcome judgeScreen(const Attempt *attempt, Trial trial, size_t printed) {
    Kernel *kernel = attempt->launch->kernel;
    Outcome outcome = {.verdict = emuWorkersStopped() ? ATTEMPT_IN_DOUBT : ATTEMPT_STANDS};
    for (unsigned i = 0; i < attempt->joined; i++) {
        Worker *worker = attempt->workers[i];
        outcome.undefined |= worker->screen.undefined.met;
        if (worker->screen.wanted.key) {
            emuKeepPlan(kernel, worker->screen.wanted);
            outcome.verdict = ATTEMPT_NEEDS_PLAN;
        }
    }
    if (outcome.verdict != ATTEMPT_STANDS)
        return outcome;
    if (outcome.undefined & ~(kernel->dropsAbsentLanes ? FROM_ABSENT_LANE : 0)) {
        outcome.digest =
            emuDigest(0, textOf(&emuDeviceOutput) + printed, emuDeviceOutput.length - printed);
        for (unsigned i = 0; i < attempt->joined; i++)
            outcome.digest += emuDigestChanges(&attempt->workers[i]->screen.undo);
        if (!trial.mayStand || outcome.digest != trial.first->digest)
            outcome.verdict = ATTEMPT_MET_UNDEFINED;
    }
    if (outcome.verdict == ATTEMPT_STANDS && mayHaveMadeNan(attempt))
        outcome.verdict = ATTEMPT_MADE_NAN;
    return outcome;
}

Outcome emuAttemptLaunch(const Launch *launch, Mode mode, Trial trial) {
    static uint64_t attempts, blocks;
    double startedAt = emuSeconds();
    Attempt attempt = {.launch = launch,
                       .mode = mode,
                       .counting = emuSettings.printCounters || emuProgramIsCounting || emuObserver,
                       .fill = trial.fill,
                       .deadline = trial.first ? startedAt + 2 + 20 * trial.first->seconds : 0,
                       .number = ++attempts,
                       .firstSerial = blocks + 1};
    blocks += volumeOf(launch->grid);
    unsigned cores = coresFor(&attempt);
    size_t printed = emuDeviceOutput.length;
    emuOpenTurns(volumeOf(launch->grid), cores);
    emuRunOnCores(cores, emuWorkOnGrid, &attempt);
    for (unsigned core = 0; core < MAX_WORKERS; core++)
        if (attempt.workers[core])
            attempt.workers[attempt.joined++] = attempt.workers[core];

    Outcome outcome = mode == MODE_SCREENED ? judgeScreen(&attempt, trial, printed)
                                            : (Outcome){.verdict = ATTEMPT_STANDS};
    bool stands = outcome.verdict == ATTEMPT_STANDS;
    for (unsigned i = 0; i < attempt.joined; i++) {
        Worker *worker = attempt.workers[i];
        emuFinishScreen(&worker->screen, stands);
        collectCounts(worker, stands ? launch->kernel : NULL);
    }
    if (stands && attempt.counting)
        emuPriceLaunch(launch);
    launch->kernel->takesTurns |= emuTurnsWereAwaited();
    outcome.seconds = emuSeconds() - startedAt;
    if (stands)
        launch->kernel->secondsPerThread = outcome.seconds * cores / threadsOf(launch);
    else
        emuDeviceOutput.length = printed;
    return outcome;
}

void emuCutLaunchShort(void) {
    if (emuWorker.mode == MODE_HOST || !emuWorker.running.block)
        return;
    if (emuWorker.counting)
        emuReplayTraces(&emuWorker.replay, &emuWorker.running);
    collectCounts(&emuWorker, emuWorker.running.launch->kernel);
}
