// Allocating CUDA arrays. Their copies are in volumes.c.
#include "api/arrays.h"

#include "api/allocation.h"
#include "api/work.h"
#include "streams/handles.h"

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
    return (cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t emuCheckFormat(cudaChannelFormatDesc format) {
    int bits = format.x;
    bool isSized =
        bits == 32 || bits == 16 || (bits == 8 && format.f != cudaChannelFormatKindFloat);
    bool isEven = format.z == format.w && (format.y == bits || (!format.y && !format.z)) &&
                  (!format.z || format.z == bits);
    if (isSized && isEven && (unsigned)format.f < cudaChannelFormatKindNone)
        return cudaSuccess;
    return FAIL(cudaErrorInvalidChannelDescriptor,
                "a texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits: use float4 for float3.",
                "channels of %d, %d, %d and %d bits are not a format", format.x, format.y, format.z,
                format.w);
}

cudaError_t emuFindArray(cudaArray_const_t handle, Array **array) {
    *array = emuObjectOf(HANDLE_ARRAY, handle);
    if (!*array)
        return FAIL(cudaErrorInvalidResourceHandle, "allocate it with cudaMallocArray.",
                    "the array was never allocated, or has been freed");
    return cudaSuccess;
}

static cudaError_t allocateArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                                 cudaExtent extent, unsigned flags) {
    REQUIRE_POINTER(array);
    REQUIRE_POINTER(format);
    if (flags & ~(unsigned)(cudaArrayLayered | cudaArraySurfaceLoadStore))
        cuemuUnsupported("cubemap and gather arrays");
    TRY(emuCheckFormat(*format));
    TRY(emuCheckUnsafeCall());
    bool isLayered = flags & cudaArrayLayered;
    size_t widest = isLayered ? MAX_LAYER_SIDE : extent.depth ? 1 << 14 : 1 << 17;
    bool depthFits = isLayered ? extent.depth && extent.depth <= MAX_LAYERS
                               : extent.depth <= widest && (extent.height || !extent.depth);
    REQUIRE(extent.width && extent.width <= widest && extent.height <= MIN(widest, 1 << 16) &&
                depthFits,
            "an array cannot be %zu x %zu x %zu %s", extent.width, extent.height, extent.depth,
            isLayered ? "layers" : "texels");
    size_t pitch = extent.width * texelBytes(*format), rows = MAX(extent.height, 1);
    Array made = {{NULL, pitch, extent.width, rows}, *format, extent, flags};
    cuemuNameNextAllocation("the CUDA array", "texel", texelBytes(*format));
    TRY(emuAllocateOn(emuCurrentDevice, &made.memory.ptr, pitch * rows * MAX(extent.depth, 1)));
    emuBufferAt((uintptr_t)made.memory.ptr)->isArray = true;
    *array = emuNewHandle(HANDLE_ARRAY, emuCopyOf(&made, sizeof made), emuCurrentDevice);
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
    ENTER_DEVICE();
    return allocateArray(array, format, (cudaExtent){width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
    ENTER_DEVICE();
    return allocateArray(array, format, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
    ENTER_DEVICE();
    if (!handle)
        return cudaSuccess;
    Array *array;
    TRY(emuFindArray(handle, &array));
    Buffer *buffer = emuBufferAt((uintptr_t)array->memory.ptr);
    TRY(emuWaitBeforeFreeing(buffer->device));
    emuFreeBuffer(buffer, emuCall.pc);
    emuCloseHandle(handle);
    free(array);
    return cudaSuccess;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t handle) {
    ENTER_DEVICE();
    Array *array;
    TRY(emuFindArray(handle, &array));
    if (format)
        *format = array->format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t handle) {
    ENTER_DEVICE();
    REQUIRE_POINTER(format);
    Array *array;
    TRY(emuFindArray(handle, &array));
    *format = array->format;
    return cudaSuccess;
}
