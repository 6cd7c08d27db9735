// Turns a fatal signal into a message with a line.
#ifndef CUEMU_PROCESS_CRASH_H
#define CUEMU_PROCESS_CRASH_H

void emuCatchCrashes(void);

#endif
