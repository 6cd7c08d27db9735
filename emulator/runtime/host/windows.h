// Opens windows for host code, so that a loop over the program's own memory runs at nearly full
// speed.
#ifndef CUEMU_HOST_WINDOWS_H
#define CUEMU_HOST_WINDOWS_H

#include "checks/windows.h"

// The window has missed, for an access that has been checked.
void emuAimHostWindow(Window *window, uintptr_t address, size_t bytes, bool writes);

// For every thread. It must follow each change to a buffer or to the work that is pending, and come
// before a launch. The caller holds the runtime's lock.
void emuCloseHostWindows(void);

#endif
