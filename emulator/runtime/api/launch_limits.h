// What a device allows a launch, whether the host or a kernel makes it.
#ifndef CUEMU_API_LAUNCH_LIMITS_H
#define CUEMU_API_LAUNCH_LIMITS_H

#include "model/kernel.h"

typedef struct {
    Launch launch;
    cudaStream_t stream;
} Configuration;

typedef struct {
    cudaError_t error;
    const char *hint;  // May be null.
    const char *cause; // A phrase.
} Refusal;

// Gives the launch its kernel's __cluster_dims__, and says why it cannot run, if it cannot.
Refusal emuCompleteLaunch(Launch *launch);

#endif
