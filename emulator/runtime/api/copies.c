// cudaMemcpy and cudaMemset: what they refuse, and when they wait.
#include "api/copies.h"

#include "api/call.h"
#include "api/work.h"
#include "host/fills.h"
#include "host/short_copies.h"
#include "host/sizes.h"
#include "model/device.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "report/stop.h"

static const char *const kindNames[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                        "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"};

static bool isDeviceOnly(const Buffer *buffer) {
    return buffer && !hostCanAccess(buffer);
}

static cudaError_t checkRegion(Region region, const Buffer *buffer, const char *role) {
    if (!region.address)
        return FAIL(cudaErrorInvalidValue, "check that it was allocated.", "the %s is null", role);
    if (region.width > region.pitch)
        return FAIL(region.height > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                    "both are in bytes.", "the width %zu exceeds the %s's pitch %zu", region.width,
                    role, region.pitch);
    REQUIRE(region.height <= PTRDIFF_MAX / region.pitch, "the size is impossibly large");
    if (!buffer)
        return cudaSuccess;
    REQUIRE(!buffer->freed, "the %s, %s, was freed at %s", role, emuBufferName(buffer),
            emuPlace(emuLocate(buffer->freedAt)));
    if (!holds(buffer, region.address, spanOf(region)))
        return FAIL(cudaErrorInvalidValue, "sizes are in bytes, and must fit in both buffers.",
                    "%zu bytes from byte %td do not fit in the %s, %s", spanOf(region),
                    (ptrdiff_t)(region.address - buffer->base), role, emuBufferInFull(buffer));
    return cudaSuccess;
}

static cudaError_t checkNotSymbol(const Buffer *buffer, const char *hint) {
    if (isBareSymbol(buffer))
        return FAIL(cudaErrorInvalidValue, hint,
                    "in host code, the name %s is not a device pointer", buffer->name);
    return cudaSuccess;
}

static const char *hostSizeHint(Region region, size_t bytes, bool isAllocation) {
    if (region.height > 1 && bytes == region.height * sizeof(void *))
        return "an array of pointers to rows is not one block. Allocate all the rows together.";
    if (region.height > 1 && region.pitch > region.width)
        return "each side has its own pitch. That of a packed host array is its row's size in "
               "bytes.";
    if (isAllocation)
        return "malloc's size is in bytes too: multiply the count by sizeof.";
    return "check the size. For a pointer p or a std::vector v, pass p or v.data(), not &p or &v.";
}

// A GPU cannot know how large a host allocation is, and would corrupt the heap.
static void checkHostSize(Region region, const char *role) {
    size_t allocated = emuHostAllocationBytes((const void *)region.address);
    size_t bytes = MIN(allocated, emuHostObjectBytes(region.address));
    if (spanOf(region) <= bytes || !emuSettings.checks)
        return;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_OUT_OF_BOUNDS, emuCall.pc, 0);
    emuAppend(&diagnostic->title, "%s goes past the end of host memory", emuCall.name);
    emuAppend(&diagnostic->detail, "it copies %zu bytes, but the %s %s %zu", spanOf(region), role,
              bytes == allocated ? "was allocated with" : "has room for", bytes);
    emuAppend(&diagnostic->hint, "%s", hostSizeHint(region, bytes, bytes == allocated));
    emuStopProgram();
}

// cudaMemcpy(&h, ...) where h points to an allocation of just the size that is being copied.
static void checkNotPointerItself(Region to) {
    if (!emuSettings.checks || to.address % sizeof(void *) || spanOf(to) <= 2 * sizeof(void *) ||
        emuHostAllocationBytes((const void *)to.address) != SIZE_MAX ||
        emuHostAllocationBytes(*(void *const *)to.address) != spanOf(to))
        return;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_OUT_OF_BOUNDS, emuCall.pc, 0);
    emuAppend(&diagnostic->title, "%s overwrites a pointer, not what it points to", emuCall.name);
    emuAppend(&diagnostic->detail, "the destination is the address of a pointer to %zu bytes",
              spanOf(to));
    emuAppend(&diagnostic->hint, "pass h_x itself, not &h_x.");
    emuStopProgram();
}

static void reportUndefinedDirection(const char *cause, const char *hint) {
    if (!emuSettings.checks)
        return;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_WRONG_DIRECTION, emuCall.pc, 0);
    if (diagnostic->title.length)
        return;
    emuAppend(&diagnostic->title, "%s was given the wrong direction", emuCall.name);
    emuAppend(&diagnostic->detail, "%s\nthe call succeeds, but CUDA calls its effect undefined",
              cause);
    emuAppend(&diagnostic->hint, "%s", hint);
    emuFlushDiagnostics();
}

// A GPU refuses a copy only if a side said to be on the device is memory that CUDA does not know.
// Device memory said to be on the host is copied all the same, although CUDA calls that undefined.
// Pinned and managed memory may stand on either side.
static cudaError_t checkDirection(cudaMemcpyKind kind, const Buffer *to, const Buffer *from) {
    if (kind == cudaMemcpyDefault)
        return cudaSuccess;
    bool toDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool fromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    bool refused = (toDevice && !to) || (fromDevice && !from);
    bool undefined = (!toDevice && isDeviceOnly(to)) || (!fromDevice && isDeviceOnly(from));
    if (!refused && !undefined)
        return cudaSuccess;
    const char *cause = emuPhrase("the direction %s contradicts the pointers: the destination is "
                                  "%s memory and the source is %s memory",
                                  kindNames[kind], isDeviceOnly(to) ? "device" : "host",
                                  isDeviceOnly(from) ? "device" : "host");
    const char *hint = "one side should be a pointer from cudaMalloc. Pass d_x itself, not &d_x.";
    if (isDeviceOnly(to) || isDeviceOnly(from))
        hint = emuPhrase("the destination comes first, then the source. %s need %s.",
                         isDeviceOnly(to) == fromDevice && isDeviceOnly(from) == toDevice
                             ? "Swap them if need be: as they stand, they"
                             : "These pointers",
                         kindNames[isDeviceOnly(to) + 2 * isDeviceOnly(from)]);
    if (refused)
        return FAIL(cudaErrorInvalidValue, hint, "%s", cause);
    reportUndefinedDirection(cause, hint);
    return cudaSuccess;
}

static cudaError_t waitForStream(const Stream *stream) {
    emuWaitFor(&stream->clock);
    return emuDeviceState();
}

static int joinOtherDevice(Stream *stream, const Buffer *buffer) {
    if (!isDeviceOnly(buffer) || buffer->variable || buffer->device == stream->device)
        return 0;
    emuAdvanceStream(stream, &emuDevices[buffer->device].blockingWork);
    return 1;
}

cudaError_t emuCopy(Copy copy) {
    if ((unsigned)copy.kind > cudaMemcpyDefault)
        return FAIL(cudaErrorInvalidMemcpyDirection, NULL, "%d is not a direction", copy.kind);
    Stream *stream;
    TRY(emuFindStreamForWork(copy.stream, &stream));
    if (!copy.to.width || !copy.to.height)
        return cudaSuccess;
    const Buffer *to = emuBufferAt(copy.to.address), *from = emuBufferAt(copy.from.address);
    TRY(checkRegion(copy.to, to, "destination"));
    TRY(checkRegion(copy.from, from, "source"));
    if (!copy.namesSymbol) {
        TRY(checkNotSymbol(to, "use cudaMemcpyToSymbol."));
        TRY(checkNotSymbol(from, "use cudaMemcpyFromSymbol."));
    }
    TRY(checkDirection(copy.kind, to, from));
    if (!to)
        checkNotPointerItself(copy.to);
    checkHostSize(copy.to, "destination");
    checkHostSize(copy.from, "source");
    if (from && !isDeviceOnly(to))
        emuNoteCopyToHost(copy.to.address, copy.from.address, spanOf(copy.to), from, emuCall.pc);

    // A synchronous copy also waits for the other devices whose memory it uses.
    bool crosses = !copy.async && (joinOtherDevice(stream, to) + joinOtherDevice(stream, from) > 0);
    bool uploadsPageable = !from && isDeviceOnly(to) && !crosses;
    Operation operation = {.kind = OP_COPY,
                           .to = copy.to,
                           .from = copy.from,
                           .isStaged = uploadsPageable && !copy.async};
    Clock before = emuStreamClock(stream);
    emuIssue(stream, &operation);
    if (stream->capture)
        return cudaSuccess;
    // A copy from pageable memory has read its source when it returns, but may not have arrived.
    // Even an asynchronous copy to pageable memory returns only when it is done.
    if (operation.isStaged) {
        emuWaitFor(&before);
        emuStage(&stream->clock);
        return emuDeviceState();
    }
    if (!to || crosses || (!copy.async && !(isDeviceOnly(to) && isDeviceOnly(from))))
        return waitForStream(stream);
    if (!from)
        emuRunQueue();
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    ENTER_DEVICE();
    return emuCopy(
        (Copy){flatRegion(to, bytes), flatRegion(from, bytes), kind, NULL, false, false});
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    ENTER_DEVICE();
    return emuCopy(
        (Copy){flatRegion(to, bytes), flatRegion(from, bytes), kind, stream, true, false});
}

static Region pitchedRegion(const void *address, size_t pitch, size_t width, size_t height) {
    return (Region){(uintptr_t)address, pitch, width, height};
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch,
                         size_t widthBytes, size_t height, cudaMemcpyKind kind) {
    ENTER_DEVICE();
    return emuCopy((Copy){pitchedRegion(to, toPitch, widthBytes, height),
                          pitchedRegion(from, fromPitch, widthBytes, height), kind, NULL, false,
                          false});
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t widthBytes, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    ENTER_DEVICE();
    return emuCopy((Copy){pitchedRegion(to, toPitch, widthBytes, height),
                          pitchedRegion(from, fromPitch, widthBytes, height), kind, stream, true,
                          false});
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t bytes, cudaStream_t stream) {
    ENTER_DEVICE();
    TRY(emuCheckDeviceNumber(toDevice));
    TRY(emuCheckDeviceNumber(fromDevice));
    return emuCopy((Copy){flatRegion(to, bytes), flatRegion(from, bytes), cudaMemcpyDeviceToDevice,
                          stream, true, false});
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes) {
    ENTER_DEVICE();
    TRY(emuCheckDeviceNumber(toDevice));
    TRY(emuCheckDeviceNumber(fromDevice));
    return emuCopy((Copy){flatRegion(to, bytes), flatRegion(from, bytes), cudaMemcpyDeviceToDevice,
                          NULL, false, false});
}

cudaError_t emuFill(Region region, int value, cudaStream_t handle, bool async) {
    Stream *stream;
    TRY(emuFindStreamForWork(handle, &stream));
    if (!region.width || !region.height)
        return cudaSuccess;
    const Buffer *buffer = emuBufferAt(region.address);
    region.pitch = region.height == 1 ? region.width : region.pitch;
    REQUIRE(region.width <= region.pitch, "the width %zu exceeds the pitch %zu; both are in bytes",
            region.width, region.pitch);
    TRY(checkRegion(region, buffer, "destination"));
    if (!buffer)
        return FAIL(cudaErrorInvalidValue, "use memset for host memory.",
                    "the destination is not device memory");
    TRY(checkNotSymbol(buffer, "get its address with cudaGetSymbolAddress."));
    emuIssue(stream, &(Operation){.kind = OP_SET, .to = region, .value = value});
    return !async && hostCanAccess(buffer) ? waitForStream(stream) : cudaSuccess;
}

static cudaError_t setBytes(Region region, int value, cudaStream_t stream, bool async) {
    emuCheckFillValue(emuCall.name, emuCall.pc, emuBufferAt(region.address), value, region.width);
    return emuFill(region, value, stream, async);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes) {
    ENTER_DEVICE();
    return setBytes(flatRegion(to, bytes), value, NULL, false);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream) {
    ENTER_DEVICE();
    return setBytes(flatRegion(to, bytes), value, stream, true);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t widthBytes, size_t height) {
    ENTER_DEVICE();
    return setBytes(pitchedRegion(to, pitch, widthBytes, height), value, NULL, false);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t widthBytes, size_t height,
                              cudaStream_t stream) {
    ENTER_DEVICE();
    return setBytes(pitchedRegion(to, pitch, widthBytes, height), value, stream, true);
}
