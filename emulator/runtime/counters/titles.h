// Names that tell apart kernels of one name, such as the instances of a template.
#ifndef CUEMU_COUNTERS_TITLES_H
#define CUEMU_COUNTERS_TITLES_H

#include "model/kernel.h"

// "kernel add", "kernel tiled [TILE = 16]" or "kernel add [launched at a.cu:9]".
void emuAppendTitle(Text *text, const Kernel *kernel);

#endif
