// Things that the host forgot: to wait before stopping its clock or ending, and to free.
#ifndef CUEMU_HOST_HABITS_H
#define CUEMU_HOST_HABITS_H

void emuCheckClockRead(void);
void emuCheckEverythingWaitedFor(void);
void emuCheckLeaks(void);

#endif
