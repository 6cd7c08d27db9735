// Fetches follow the rules in the CUDA programming guide: coordinates, then the address mode, then
// a blend whose fractions have 8 bits. Each texel that counts is an ordinary read for the checks.
#include "api/textures.h"

#include "api/bad_access.h"
#include "cuemu/small_float_bits.h"
#include "streams/handles.h"
#include "workers/access.h"

#include <math.h>

enum { CHANNELS = 4, FRACTIONS = 256, OUTSIDE = -1 };

// The two texels that a coordinate lies between, and the weight of the second.
typedef struct {
    int64_t indices[2];
    double fraction;
} Between;

static const Texture *findTexture(cudaTextureObject_t handle, int dimensions, bool wantsFloats,
                                  Pc pc) {
    requireKernel("a texture fetch");
    const Texture *texture = emuObjectOf(HANDLE_TEXTURE, (void *)handle);
    if (!texture)
        refuseAccess(
            pc, "fetch from a texture that does not exist",
            "check that cudaCreateTextureObject succeeded, and destroy it only afterwards.");
    if (!dimensions != !texture->dimensions)
        refuseAccess(
            pc, "fetch of the wrong kind for its texture",
            "tex1Dfetch reads linear memory; tex1D, tex2D and tex3D read the other kinds.");
    if (wantsFloats != texture->givesFloats)
        refuseAccess(
            pc,
            wantsFloats ? "fetch of floats from a texture of integers"
                        : "fetch of integers from a texture that gives floats",
            "the type in < > must be the texel's, or float with cudaReadModeNormalizedFloat.");
    return texture;
}

static unsigned bitsOf(double value) {
    float rounded = (float)value;
    unsigned bits;
    memcpy(&bits, &rounded, sizeof bits);
    return bits;
}

static unsigned widen(const Texture *texture, unsigned bits) {
    int size = texture->format.x;
    if (texture->format.f == cudaChannelFormatKindFloat)
        return size == 16 ? bitsOf(cuemuWidenSmall(bits, 10)) : bits;
    bool isSigned = texture->format.f == cudaChannelFormatKindSigned;
    int64_t value = isSigned && bits >> (size - 1) ? bits - ((int64_t)1 << size) : bits;
    if (!texture->givesFloats)
        return (unsigned)value;
    return bitsOf(fmax((double)value / ((1 << (size - isSigned)) - 1), -1));
}

static cuemuTexel readTexel(const Texture *texture, uintptr_t address, Pc pc) {
    size_t bytes = texture->steps[0], each = (size_t)texture->format.x / 8;
    emuDeviceAccess(&(Access){runningThread(), address, bytes, pc, false, STYLE_PLAIN});
    cuemuTexel texel = {0};
    for (size_t i = 0; i * each < bytes; i++) {
        const void *channel = (const void *)(address + i * each);
        texel.bits[i] = widen(texture, each == 4   ? *(const uint32_t *)channel
                                       : each == 2 ? *(const uint16_t *)channel
                                                   : *(const uint8_t *)channel);
    }
    return texel;
}

static cuemuTexel borderOf(const Texture *texture) {
    cuemuTexel texel = {0};
    memcpy(&texel, texture->modes.borderColor, texture->steps[0] * 32 / (size_t)texture->format.x);
    return texel;
}

static int64_t address(int64_t index, int64_t size, cudaTextureAddressMode mode) {
    if (index >= 0 && index < size)
        return index;
    if (mode == cudaAddressModeBorder)
        return OUTSIDE;
    if (mode == cudaAddressModeClamp)
        return index < 0 ? 0 : size - 1;
    int64_t period = mode == cudaAddressModeWrap ? size : 2 * size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

static Between locate(const Texture *texture, unsigned axis, float coordinate) {
    const cudaTextureDesc *modes = &texture->modes;
    int64_t size = (int64_t)texture->sizes[axis];
    double at = isnan(coordinate) ? 0 : fmax(fmin(coordinate, 0x1p30), -0x1p30);
    if (modes->normalizedCoords)
        at *= (double)size;
    bool blends = modes->filterMode == cudaFilterModeLinear;
    if (blends) // A texel's centre is at 0.5.
        at = floor((at - 0.5) * FRACTIONS + 0.5) / FRACTIONS;
    int64_t index = (int64_t)floor(at);
    return (Between){{address(index, size, modes->addressMode[axis]),
                      address(index + 1, size, modes->addressMode[axis])},
                     blends ? at - (double)index : 0};
}

static uintptr_t startOfLayer(const Texture *texture, bool isLayered, int layer, Pc pc) {
    if (isLayered != (texture->layers > 0))
        refuseAccess(pc, "fetch of the wrong kind for its texture",
                     "tex1DLayered and tex2DLayered read an array made with cudaArrayLayered, and "
                     "no other fetch does.");
    if (isLayered && (size_t)layer >= texture->layers)
        refuseAccess(pc, "fetch from a layer that the texture lacks",
                     "layers count from 0, and no address mode applies to them.");
    return texture->base + (size_t)layer * texture->steps[2];
}

cuemuTexel cuemuSampleTexture(cudaTextureObject_t handle, int dimensions, int wantsFloats, float x,
                              float y, float z, int isLayered, int layer) {
    const Texture *texture = findTexture(handle, dimensions, wantsFloats, CALLER());
    uintptr_t start = startOfLayer(texture, isLayered, layer, CALLER());
    float coordinates[] = {x, y, z};
    Between axes[3];
    for (unsigned axis = 0; axis < texture->dimensions; axis++)
        axes[axis] = locate(texture, axis, coordinates[axis]);

    double sums[CHANNELS] = {0};
    for (int corner = 0; corner < 1 << texture->dimensions; corner++) {
        double weight = 1;
        uintptr_t at = start;
        bool isInside = true;
        for (unsigned axis = 0; axis < texture->dimensions; axis++) {
            int side = corner >> axis & 1;
            weight *= side ? axes[axis].fraction : 1 - axes[axis].fraction;
            isInside &= axes[axis].indices[side] != OUTSIDE;
            at += (size_t)axes[axis].indices[side] * texture->steps[axis];
        }
        if (weight == 0)
            continue;
        cuemuTexel texel = isInside ? readTexel(texture, at, CALLER()) : borderOf(texture);
        if (weight == 1)
            return texel;
        float values[CHANNELS];
        memcpy(values, &texel, sizeof values);
        for (int i = 0; i < CHANNELS; i++)
            sums[i] += weight * values[i];
    }
    return (cuemuTexel){{bitsOf(sums[0]), bitsOf(sums[1]), bitsOf(sums[2]), bitsOf(sums[3])}};
}

cuemuTexel cuemuIndexTexture(cudaTextureObject_t handle, int wantsFloats, int index) {
    const Texture *texture = findTexture(handle, 0, wantsFloats, CALLER());
    if ((size_t)index >= texture->sizes[0])
        return (cuemuTexel){0};
    return readTexel(texture, texture->base + (size_t)index * texture->steps[0], CALLER());
}
