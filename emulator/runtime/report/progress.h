// A size that a GPU finishes at once can take minutes here, which looks like a hang. So a long run
// says how far it is. That depends on the clock, unlike every other message, so by default only a
// terminal sees it.
#ifndef CUEMU_REPORT_PROGRESS_H
#define CUEMU_REPORT_PROGRESS_H

#include "support/base.h"

// The host starts to wait for this many launches, or has finished waiting.
void emuBeginWaiting(size_t launches);
void emuEndWaiting(void);

void emuNoteLaunchBegun(void);

// `done` is the share of the running launch, from 0 to 1. Cheap unless there is something to show.
void emuShowProgress(const char *kernel, uint64_t blocks, double done);

// Erases the line, so that something else can be printed.
void emuHideProgress(void);

#endif
