// <<<...>>>: checks the configuration against the device's limits, and queues the launch.
#include "api/call.h"
#include "api/work.h"
#include "memory/buffer.h"
#include "model/device.h"
#include "report/diagnostic.h"

#include <limits.h>

enum { DEEPEST_NESTING = 16 };

typedef struct {
    Launch launch;
    cudaStream_t stream;
} Configuration;

static THREAD_LOCAL Configuration configurations[DEEPEST_NESTING];
static THREAD_LOCAL int depth;
static THREAD_LOCAL cudaError_t launchResult;

void cuemuPushConfiguration(cuemuDim grid, cuemuDim block, size_t sharedBytes,
                            cudaStream_t stream) {
    if (cuemuInKernel())
        cuemuUnsupported("launches from a kernel");
    if (depth == DEEPEST_NESTING)
        cuemuUnsupported("launches nested this deeply in each other's arguments");
    configurations[depth++] = (Configuration){
        {.grid = grid, .block = block, .sharedBytes = sharedBytes, .launchedAt = CALLER()}, stream};
}

void cuemuMakeCooperative(void) {
    configurations[depth - 1].launch.cooperative = true;
}

static const char *sizeText(cuemuDim size) {
    if (size.z != 1)
        return emuPhrase("%u x %u x %u", size.x, size.y, size.z);
    return size.y != 1 ? emuPhrase("%u x %u", size.x, size.y) : emuPhrase("%u", size.x);
}

static cudaError_t checkShape(const Launch *launch) {
    cuemuDim grid = launch->grid, block = launch->block;
    if (!grid.x || !grid.y || !grid.z || !block.x || !block.y || !block.z)
        return FAIL(cudaErrorInvalidValue,
                    "integer division rounds down: use (n + block - 1) / block blocks.",
                    "a grid of %s blocks of %s threads is empty", sizeText(grid), sizeText(block));
    int limit = emuThreadLimit(launch->kernel);
    if (MAX(block.x, MAX(block.y, block.z)) > MAX_BLOCK_THREADS ||
        volumeOf(block) > (uint64_t)limit)
        return FAIL(
            cudaErrorInvalidValue,
            "the order is <<<blocks, threads per block>>>. Use more blocks of fewer threads.",
            "a block of %s threads is over the limit of %d%s", sizeText(block), limit,
            limit < MAX_BLOCK_THREADS ? " set by __launch_bounds__" : "");
    REQUIRE(block.z <= MAX_BLOCK_DEPTH, "the block's z is %u, over the limit of %d", block.z,
            MAX_BLOCK_DEPTH);
    REQUIRE(grid.x <= INT_MAX, "the grid's x is %u, over the limit of %d", grid.x, INT_MAX);
    if (grid.y > MAX_GRID_HEIGHT || grid.z > MAX_GRID_HEIGHT)
        return FAIL(cudaErrorInvalidValue,
                    "put the long dimension in x, or loop over it in the kernel.",
                    "a grid of %s blocks is over the limit of %d in y and z", sizeText(grid),
                    MAX_GRID_HEIGHT);
    return cudaSuccess;
}

static cudaError_t checkResources(const Launch *launch) {
    size_t staticBytes = launch->kernel->source->staticSharedBytes;
    REQUIRE(staticBytes <= SHARED_BYTES_PER_BLOCK,
            "its __shared__ variables take %zu bytes, over the limit of %d", staticBytes,
            SHARED_BYTES_PER_BLOCK);
    size_t limit = emuDynamicSharedLimit(launch->kernel, emuCurrentDevice);
    if (launch->sharedBytes > limit)
        return FAIL(cudaErrorInvalidValue,
                    "ask for less, or raise the limit with cudaFuncSetAttribute.",
                    "%zu bytes of dynamic shared memory are over the limit of %zu",
                    launch->sharedBytes, limit);
    REQUIRE(launch->closureBytes <= CUEMU_MAX_PARAMETER_BYTES,
            "its arguments take %zu bytes, over the limit of %d", launch->closureBytes,
            CUEMU_MAX_PARAMETER_BYTES);
    int resident =
        emuMultiprocessors(emuCurrentDevice) *
        emuBlocksPerMultiprocessor(launch->kernel, volumeOf(launch->block), launch->sharedBytes);
    if (launch->cooperative && volumeOf(launch->grid) > (uint64_t)resident)
        return FAIL(cudaErrorCooperativeLaunchTooLarge, NULL, "only %d such blocks can run at once",
                    resident);
    return cudaSuccess;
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
    TRY(checkShape(launch));
    TRY(checkResources(launch));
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
    emuLock();
    emuReturnLaunchFailure();
    emuUnlock();
    return launchResult;
}
