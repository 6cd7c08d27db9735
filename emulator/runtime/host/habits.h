// Things that the host forgot: to wait before ending, and to free.
#ifndef CUEMU_HOST_HABITS_H
#define CUEMU_HOST_HABITS_H

void emuCheckEverythingWaitedFor(void);
void emuCheckLeaks(void);

#endif
