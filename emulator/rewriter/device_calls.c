// The few calls of the runtime API that go with a launch from a kernel. They have nothing in common
// with the host's calls but their names, so device code is sent to functions of its own.
#include "rewriter/passes.h"

#include <string.h>

#define DEVICE_CALLS                                                                               \
    "cudaGetLastError cudaPeekAtLastError cudaStreamCreateWithFlags cudaStreamDestroy "            \
    "cudaStreamWaitEvent cudaEventCreateWithFlags cudaEventRecord cudaEventDestroy cudaMalloc "    \
    "cudaFree"

void redirectDeviceCalls(const Declaration *function, RewriteOptions options) {
    if (function->space == RUNS_ON_BOTH)
        return;
    for (Token *token = function->body; token < function->body->partner; token++) {
        if (startsLaunch(token) && !options.relocatable && !token->inSystemHeader)
            errorAt(token->place, "compile with -rdc=true.",
                    "a launch from device code needs separate compilation");
        else if (is(token + 1, "(") && isAny(token, DEVICE_CALLS) && !isAny(token - 1, ". ->"))
            replace(token, format("cuemuInKernel%s", textOf(token) + strlen("cuda")));
    }
}
