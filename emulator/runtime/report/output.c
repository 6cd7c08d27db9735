// The one buffer of kernels' output. Workers add to it in the order of their blocks.
#include "report/output.h"

#include "report/progress.h"

#include <stdio.h>

Text emuDeviceOutput;

void emuFlushDeviceOutput(void) {
    if (!emuDeviceOutput.length)
        return;
    emuHideProgress();
    fwrite(emuDeviceOutput.bytes, 1, emuDeviceOutput.length, stdout);
    emuDeviceOutput.length = 0;
}
