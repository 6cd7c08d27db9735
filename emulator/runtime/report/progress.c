// One line that is redrawn in place. Only the thread that holds the runtime's lock draws it.
#include "report/progress.h"

#include "support/settings.h"
#include "support/text.h"

#include <stdio.h>

static const double QUIET_SECONDS = 2, REDRAW_SECONDS = 0.25;

static double waitBegan, launchBegan, drawnAt;
static double waitedBefore; // A program may wait for each of many short launches.
static size_t launchesWanted, launchesBegun;
static bool visible, advised;

void emuBeginWaiting(size_t launches) {
    launchesWanted = launches;
    launchesBegun = 0;
    waitBegan = emuSettings.showProgress ? emuSeconds() : 0;
}

void emuEndWaiting(void) {
    emuHideProgress();
    waitedBefore += emuSettings.showProgress ? emuSeconds() - waitBegan : 0;
}

void emuNoteLaunchBegun(void) {
    launchesBegun++;
    launchBegan = emuSettings.showProgress ? emuSeconds() : 0;
}

static const char *timeLeft(double spent, double done) {
    if (done <= 0)
        return emuPhrase("%.0f s so far", spent);
    double left = spent * (1 - done) / done;
    return left < 100 ? emuPhrase("about %.0f s left", left + 0.5)
                      : emuPhrase("about %.0f min left", left / 60);
}

void emuShowProgress(const char *kernel, uint64_t blocks, double done) {
    double now = emuSettings.showProgress ? emuSeconds() : 0;
    if (waitedBefore + now - waitBegan < QUIET_SECONDS || now - drawnAt < REDRAW_SECONDS)
        return;
    drawnAt = now;
    if (!advised)
        fprintf(stderr, "cuemu: note: these kernels take a while on a CPU. %s\n",
                emuSettings.checks ? "Once they are right, --fast skips the checks."
                                   : "The checks are off, as with --fast; try a smaller size.");
    advised = true;
    if (now - launchBegan >= QUIET_SECONDS / 2)
        fprintf(stderr, "\r\x1b[Kcuemu: kernel %.24s: %.0f%% of %llu block%s, %s", kernel,
                100 * done, (unsigned long long)blocks, plural(blocks),
                timeLeft(now - launchBegan, done));
    else if (now - waitBegan >= QUIET_SECONDS / 2)
        fprintf(
            stderr, "\r\x1b[Kcuemu: launch %zu of %zu, %s", launchesBegun, launchesWanted,
            timeLeft(now - waitBegan, ((double)launchesBegun - 1 + done) / (double)launchesWanted));
    else
        return;
    visible = true;
}

void emuHideProgress(void) {
    if (visible)
        fputs("\r\x1b[K", stderr);
    visible = false;
}
