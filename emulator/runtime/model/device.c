// What the scheduler and the device heap need to know of a device, below the API that reports it.
#include "model/device.h"

Device emuDevices[MAX_DEVICES];

// Each file that is compiled for such a GPU defines this.
extern const char cuemuBuiltForClusters __attribute__((weak));

int emuArchitecture(void) {
    return &cuemuBuiltForClusters ? 90 : 80;
}

// They differ, so that code which picks the best device has something to pick.
int emuMultiprocessors(int device) {
    static const int counts[] = {8, 16, 4};
    return counts[(unsigned)device % COUNT_OF(counts)];
}

size_t emuDeviceLimit(int device, cudaLimit limit) {
    static const size_t defaults[LIMITS] = {[cudaLimitStackSize] = 1 << 10,
                                            [cudaLimitPrintfFifoSize] = 1 << 20,
                                            [cudaLimitMallocHeapSize] = 8 << 20,
                                            [cudaLimitDevRuntimeSyncDepth] = 2,
                                            [cudaLimitDevRuntimePendingLaunchCount] = 2048};
    return emuDevices[device].limits[limit] ? emuDevices[device].limits[limit] : defaults[limit];
}
