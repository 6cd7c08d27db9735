// The start and the end of a program.
#ifndef CUEMU_PROCESS_LIFETIME_H
#define CUEMU_PROCESS_LIFETIME_H

// Runs before the program's own constructors. Calling it again does nothing.
void cuemuStartUp(void);

#endif
