// What the calls that put work into a stream share. Those that return a failure have recorded it.
#ifndef CUEMU_API_WORK_H
#define CUEMU_API_WORK_H

#include "streams/stream.h"

cudaError_t emuCheckDeviceNumber(int device);
cudaError_t emuSynchronizeDevice(int device);
cudaError_t emuWaitBeforeFreeing(int device);

cudaError_t emuFindStream(cudaStream_t handle, Stream **stream);
cudaError_t emuFindStreamForWork(cudaStream_t handle, Stream **stream);

typedef LIST(Capture *) Captures;
extern Captures emuCaptures; // Those in progress.

cudaError_t emuRefuseDuringCapture(Capture *capture);
cudaError_t emuFailInvalidated(void);

// For a call such as cudaMalloc, which a capture's mode may forbid to its own thread or to all.
cudaError_t emuCheckUnsafeCall(void);

// Submits the operation in the name of the running call.
void emuIssue(Stream *stream, Operation *operation);

#endif
