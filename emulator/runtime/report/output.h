// What kernels print. As on a GPU, it appears when the host next waits, or never.
#ifndef CUEMU_REPORT_OUTPUT_H
#define CUEMU_REPORT_OUTPUT_H

#include "support/text.h"

// A GPU overwrites the oldest lines when its buffer is full. Printing them early loses nothing.
enum { OUTPUT_BUFFER_BYTES = 1 << 20 };

extern Text emuDeviceOutput;
void emuFlushDeviceOutput(void);

#endif
