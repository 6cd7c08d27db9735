// A kernel normally starts when the one before it in its stream has ended. From compute capability
// 9.0 it can start early, do what needs no result of the other, and only then wait for that to end.
// NVIDIA calls this programmatic dependent launch.
#pragma once

#include "../common/common.h"

// The next kernel may start once every block of this one has said so, and an SM has room for it.
__device__ __forceinline__ void letNextStart(void) {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Until this returns, a kernel may write nothing, and read only what no recent kernel writes.
// Every kernel that starts early must call it: the next one relies on that for all earlier results.
__device__ __forceinline__ void waitForPrevious(void) {
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

typedef struct {
    cudaStream_t stream;
    bool early;
} Queue;

// kernel<<<blocks, threads, 0, queue.stream>>>(arguments...), with an attribute as in chapter 12.
template <typename Kernel, typename... Arguments>
void launch(Kernel *kernel, int blocks, int threads, Queue queue, Arguments... arguments) {
    cudaLaunchAttribute early;
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), 0, queue.stream, &early, queue.early};
    CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
}
