// Creating texture objects. A texture holds an address and not a buffer, so a fetch from memory
// that has since been freed is named like any other read of it.
#include "api/textures.h"

#include "memory/buffer.h"
#include "streams/handles.h"
#include "streams/queue.h"

enum { BASE_ALIGNMENT = 512, PITCH_ALIGNMENT = 32 };

static Texture textureOver(const void *base, cudaChannelFormatDesc format, unsigned dimensions,
                           cudaExtent extent, size_t pitch) {
    return (Texture){.base = (uintptr_t)base,
                     .sizes = {extent.width, extent.height, extent.depth},
                     .steps = {texelBytes(format), pitch, pitch * MAX(extent.height, 1)},
                     .dimensions = dimensions,
                     .format = format};
}

static cudaError_t checkMemory(const void *pointer, cudaChannelFormatDesc format) {
    const Buffer *buffer = emuBufferAt((uintptr_t)pointer);
    REQUIRE(buffer && !buffer->freed, "devPtr is not device memory");
    REQUIRE(((uintptr_t)pointer - buffer->base) % BASE_ALIGNMENT == 0,
            "devPtr is not a multiple of %d bytes into its allocation", BASE_ALIGNMENT);
    return emuCheckFormat(format);
}

static cudaError_t describeResource(const cudaResourceDesc *resource, Texture *texture) {
    if (resource->resType == cudaResourceTypeArray) {
        Array *array;
        TRY(emuFindArray(resource->res.array.array, &array));
        size_t layers = array->flags & cudaArrayLayered ? array->extent.depth : 0;
        *texture = textureOver(array->memory.ptr, array->format,
                               1 + (array->extent.height > 0) + (array->extent.depth > layers),
                               array->extent, array->memory.pitch);
        texture->layers = layers;
        return cudaSuccess;
    }
    if (resource->resType == cudaResourceTypeLinear) {
        __auto_type run = resource->res.linear;
        TRY(checkMemory(run.devPtr, run.desc));
        *texture = textureOver(run.devPtr, run.desc, 0,
                               (cudaExtent){run.sizeInBytes / texelBytes(run.desc), 0, 0}, 0);
        return cudaSuccess;
    }
    REQUIRE(resource->resType == cudaResourceTypePitch2D, "%d is not a resType", resource->resType);
    __auto_type rows = resource->res.pitch2D;
    TRY(checkMemory(rows.devPtr, rows.desc));
    if (rows.pitchInBytes % PITCH_ALIGNMENT)
        return FAIL(cudaErrorInvalidValue, "allocate the rows with cudaMallocPitch.",
                    "the pitch %zu is not a multiple of %d", rows.pitchInBytes, PITCH_ALIGNMENT);
    REQUIRE(rows.width && rows.height && rows.width <= rows.pitchInBytes / texelBytes(rows.desc),
            "%zu x %zu texels are none, or too wide for the pitch", rows.width, rows.height);
    *texture = textureOver(rows.devPtr, rows.desc, 2, (cudaExtent){rows.width, rows.height, 0},
                           rows.pitchInBytes);
    return cudaSuccess;
}

static cudaError_t describeModes(cudaTextureDesc modes, Texture *texture) {
    REQUIRE((unsigned)modes.filterMode <= cudaFilterModeLinear &&
                (unsigned)modes.readMode <= cudaReadModeNormalizedFloat,
            "the filter or read mode is none of CUDA's; begin the description with `= {}`");
    for (unsigned axis = 0; axis < texture->dimensions; axis++) {
        cudaTextureAddressMode *mode = &modes.addressMode[axis];
        REQUIRE((unsigned)*mode <= cudaAddressModeBorder, "%d is not an address mode", *mode);
        if (!modes.normalizedCoords && *mode != cudaAddressModeBorder)
            *mode = cudaAddressModeClamp; // The other two need normalized coordinates.
    }
    if (modes.sRGB)
        cuemuUnsupported("sRGB textures");
    bool holdsFloats = texture->format.f == cudaChannelFormatKindFloat;
    if (modes.readMode == cudaReadModeNormalizedFloat && (holdsFloats || texture->format.x == 32))
        return FAIL(cudaErrorInvalidNormSetting, "use cudaReadModeElementType.",
                    "only integers of 8 or 16 bits can be read as normalized floats");
    texture->givesFloats = holdsFloats || modes.readMode == cudaReadModeNormalizedFloat;
    if (texture->dimensions && modes.filterMode == cudaFilterModeLinear && !texture->givesFloats)
        return FAIL(cudaErrorInvalidFilterSetting,
                    "use cudaFilterModePoint, or cudaReadModeNormalizedFloat.",
                    "linear filtering needs a texture that gives floats");
    texture->modes = modes;
    return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *description,
                                    const struct cudaResourceViewDesc *view) {
    ENTER_DEVICE();
    REQUIRE_POINTER(texture);
    REQUIRE_POINTER(resource);
    REQUIRE_POINTER(description);
    if (view)
        cuemuUnsupported("resource views");
    Texture made;
    TRY(describeResource(resource, &made));
    TRY(describeModes(*description, &made));
    *texture =
        (uintptr_t)emuNewHandle(HANDLE_TEXTURE, emuCopyOf(&made, sizeof made), emuCurrentDevice);
    return cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
    ENTER_DEVICE();
    Texture *texture = emuObjectOf(HANDLE_TEXTURE, (void *)handle);
    REQUIRE(texture || !handle, "the texture was never created, or has been destroyed");
    if (texture) {
        emuRunQueue(); // Queued kernels may use it.
        emuCloseHandle((void *)handle);
        free(texture);
    }
    return cudaSuccess;
}
