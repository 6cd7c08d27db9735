// Choosing, waiting for, configuring and resetting devices.
#include "model/device.h"

#include "api/call.h"
#include "api/work.h"
#include "host/timing.h"
#include "memory/variables.h"
#include "streams/handles.h"

cudaError_t cudaGetDeviceCount(int *count) {
    ENTER();
    REQUIRE_POINTER(count);
    *count = emuSettings.devices;
    return emuCheckDeviceNumber(0);
}

cudaError_t cudaGetDevice(int *device) {
    ENTER();
    REQUIRE_POINTER(device);
    *device = emuCurrentDevice;
    return emuCheckDeviceNumber(emuCurrentDevice);
}

cudaError_t cudaSetDevice(int device) {
    ENTER();
    TRY(emuCheckDeviceNumber(device));
    emuCurrentDevice = device;
    emuNoteDeviceUsed(emuCall.name, emuCall.pc);
    return cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    ENTER();
    REQUIRE_POINTER(device);
    REQUIRE_POINTER(wanted);
    *device = 0; // All have the same features.
    return emuCheckDeviceNumber(0);
}

cudaError_t cudaDeviceSynchronize(void) {
    ENTER();
    return emuSynchronizeDevice(emuCurrentDevice);
}

cudaError_t cudaDeviceReset(void) {
    ENTER();
    TRY(emuCheckDeviceNumber(emuCurrentDevice));
    Device *device = &emuDevices[emuCurrentDevice];
    emuWaitFor(&device->allWork);
    for (Buffer *buffer = emuLiveBuffers, *next; buffer; buffer = next) {
        next = buffer->next;
        if (!buffer->variable && buffer->device == emuCurrentDevice)
            emuFreeBuffer(buffer, emuCall.pc);
    }
    emuResetVariables(emuCurrentDevice);
    emuCloseHandlesOf(emuCurrentDevice);
    for (size_t i = 0; i < emuKernels.count; i++)
        emuKernels.items[i]->maxDynamicShared[emuCurrentDevice] = 0;
    *device = (Device){0};
    return cudaSuccess;
}

cudaError_t cudaThreadSynchronize(void) __attribute__((alias("cudaDeviceSynchronize")));
cudaError_t cudaThreadExit(void) __attribute__((alias("cudaDeviceReset")));

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags < 2 * cudaDeviceLmemResizeToMax, "0x%x is not a set of device flags", flags);
    REQUIRE(__builtin_popcount(flags % (2 * cudaDeviceScheduleBlockingSync)) < 2,
            "the flags name more than one way to wait");
    emuDevices[emuCurrentDevice].flags = flags;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    ENTER_DEVICE();
    REQUIRE_POINTER(flags);
    *flags = emuDevices[emuCurrentDevice].flags | cudaDeviceMapHost;
    return cudaSuccess;
}

static cudaError_t checkLimit(cudaLimit limit) {
    if ((unsigned)limit >= LIMITS)
        return FAIL(cudaErrorUnsupportedLimit, NULL, "the emulator has no limit number %d", limit);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    ENTER_DEVICE();
    TRY(checkLimit(limit));
    emuRunQueue(); // A kernel that was launched counts, whether or not it has run.
    Device *device = &emuDevices[emuCurrentDevice];
    if (device->hasUsed[limit])
        return FAIL(cudaErrorInvalidValue, "set it before the first launch.",
                    "a kernel has already called %s",
                    limit == cudaLimitMallocHeapSize ? "malloc" : "printf");
    device->limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
    ENTER_DEVICE();
    REQUIRE_POINTER(value);
    TRY(checkLimit(limit));
    *value = emuDeviceLimit(emuCurrentDevice, limit);
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    ENTER_DEVICE();
    emuDevices[emuCurrentDevice].cachePreference = preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
    ENTER_DEVICE();
    REQUIRE_POINTER(preference);
    *preference = emuDevices[emuCurrentDevice].cachePreference;
    return cudaSuccess;
}

// Banks have been four bytes wide, whatever is asked for, since compute capability 5.0.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
    ENTER_DEVICE();
    REQUIRE((unsigned)config <= cudaSharedMemBankSizeEightByte, "%d is not a bank size", config);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
    ENTER_DEVICE();
    REQUIRE_POINTER(config);
    *config = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
    ENTER();
    REQUIRE_POINTER(canAccess);
    TRY(emuCheckDeviceNumber(device));
    TRY(emuCheckDeviceNumber(peer));
    *canAccess = device != peer;
    return cudaSuccess;
}

static cudaError_t setPeerAccess(int peer, bool enabled) {
    TRY(emuCheckDeviceNumber(peer));
    if (peer == emuCurrentDevice)
        return FAIL(cudaErrorInvalidDevice, NULL, "device %d is not its own peer", peer);
    bool *reaches = &emuDevices[emuCurrentDevice].reaches[peer];
    if (*reaches == enabled)
        return FAIL(enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled,
                    NULL, "access to device %d is already %s", peer, enabled ? "on" : "off");
    emuRunQueue(); // Queued kernels run under the old setting.
    *reaches = enabled;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE(flags == 0, "the flags must be 0");
    return setPeerAccess(peer, true);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    ENTER_DEVICE();
    return setPeerAccess(peer, false);
}

// As on a GPU with no profiler attached, there is nothing to start or stop.
cudaError_t cudaProfilerStart(void) {
    ENTER();
    return emuDeviceState();
}

cudaError_t cudaProfilerStop(void) __attribute__((alias("cudaProfilerStart")));

cudaError_t cudaRuntimeGetVersion(int *version) {
    ENTER();
    REQUIRE_POINTER(version);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) __attribute__((alias("cudaRuntimeGetVersion")));
