// <<<...>>>: checks the configuration against the device's limits, and queues the launch.
#include "api/call.h"
#include "api/device_calls.h"
#include "api/work.h"
#include "memory/buffer.h"
#include "report/diagnostic.h"

enum { DEEPEST_NESTING = 16 };

static THREAD_LOCAL Configuration configurations[DEEPEST_NESTING];
static THREAD_LOCAL int depth;
static THREAD_LOCAL cudaError_t launchResult;

static Configuration *latestConfiguration(void) {
    return cuemuInKernel() ? emuChildConfiguration() : &configurations[depth - 1];
}

void cuemuPushConfiguration(cuemuDim grid, cuemuDim block, size_t sharedBytes,
                            cudaStream_t stream) {
    if (!cuemuInKernel() && depth++ == DEEPEST_NESTING)
        cuemuUnsupported("launches nested this deeply in each other's arguments");
    *latestConfiguration() = (Configuration){
        {.grid = grid, .block = block, .sharedBytes = sharedBytes, .launchedAt = CALLER()}, stream};
}

void cuemuMakeCooperative(void) {
    latestConfiguration()->launch.cooperative = true;
}

void emuAttributeLaunch(Pc pc) {
    latestConfiguration()->launch.launchedAt = pc;
}

void cuemuSetCluster(cuemuDim blocks) {
    latestConfiguration()->launch.cluster = blocks;
}

void cuemuNameArgument(const char *name, uintptr_t address, int isReference) {
    if (!cuemuInKernel() && depth == 0)
        return;
    Launch *launch = &latestConfiguration()->launch;
    if (launch->argumentCount < NAMED_ARGUMENTS)
        launch->arguments[launch->argumentCount++] = (Argument){name, address, isReference};
}

// On a GPU the kernel would get a host address, and fault on using it.
static void checkArguments(const Launch *launch) {
    const uintptr_t *words = launch->closure;
    for (size_t i = 0; emuSettings.checks && i < launch->closureBytes / sizeof *words; i++) {
        const Buffer *buffer = mappedBufferAt(words[i]);
        if (!isBareSymbol(buffer) || buffer->base != words[i])
            continue;
        Diagnostic *diagnostic =
            emuDiagnose(NULL, KIND_HOST_MEMORY_IN_KERNEL, launch->launchedAt, 0, 0);
        if (!diagnostic)
            return;
        emuAppend(&diagnostic->title, "the host passes the address of %s to kernel %s",
                  buffer->name, launch->kernel->source->name);
        emuAppend(&diagnostic->detail,
                  "in host code, the name of a device variable is not a device pointer");
        emuAppend(&diagnostic->hint, "use the variable by name in the kernel, or get its address "
                                     "with cudaGetSymbolAddress.");
        emuFlushDiagnostics();
    }
}

static cudaError_t submitLaunch(Configuration configuration, const void *closure) {
    Launch *launch = &configuration.launch;
    Stream *stream;
    TRY(emuDeviceState());
    launch->device = emuCurrentDevice;
    Refusal refusal = emuCompleteLaunch(launch);
    if (refusal.error)
        return FAIL(refusal.error, refusal.hint, "%s", refusal.cause);
    TRY(emuFindStreamForWork(configuration.stream, &stream));
    if (stream->device != emuCurrentDevice)
        return FAIL(cudaErrorInvalidResourceHandle, "call cudaSetDevice first.",
                    "the stream belongs to device %d, and the current device is %d", stream->device,
                    emuCurrentDevice);
    launch->closure = memcpy(emuAllocate(launch->closureBytes), closure, launch->closureBytes);
    checkArguments(launch);
    emuIssue(stream, &(Operation){.kind = OP_LAUNCH, .launch = *launch});
    return cudaSuccess;
}

void cuemuLaunch(cuemuKernel *kernel, void (*runThread)(void), const void *closure,
                 size_t closureBytes) {
    if (cuemuInKernel()) {
        emuLaunchChild(kernel, runThread, closure, closureBytes);
        return;
    }
    if (depth == 0)
        cuemuUnsupported("calling a kernel without <<<blocks, threads>>>; nor does a GPU");
    Configuration configuration = configurations[--depth];
    int entered = emuEnter((Call){kernel->name, configuration.launch.launchedAt, true});
    configuration.launch.kernel = emuKernelOf(kernel);
    configuration.launch.runThread = runThread;
    configuration.launch.closureBytes = closureBytes;
    launchResult = submitLaunch(configuration, closure);
    emuLeave(&entered);
}

cudaError_t cuemuLaunchResult(void) {
    if (cuemuInKernel())
        return cuemuInKernelPeekAtLastError();
    emuLock();
    emuReturnLaunchFailure();
    emuUnlock();
    return launchResult;
}

cudaError_t cuemuLaunchWithNoArguments(void) {
    int entered = emuEnter((Call){"a kernel", latestConfiguration()->launch.launchedAt, true});
    depth--;
    launchResult = FAIL(cudaErrorInvalidValue,
                        "give it the address of each argument: `void *arguments[] = {&d_x, &n};`.",
                        "the kernel has parameters, and the array of its arguments is null");
    emuLeave(&entered);
    return cuemuLaunchResult();
}
