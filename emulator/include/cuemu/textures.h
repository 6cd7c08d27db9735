// Texture fetches, surfaces and channel formats by type. As templates, they cost little unless
// used.
#ifndef CUEMU_TEXTURES_H
#define CUEMU_TEXTURES_H

namespace cuemu {

// The type of a vector's elements, or the scalar itself.
template <class T> auto channelOf(int) -> decltype(T::x);
template <class T> T channelOf(...);
template <class T> using Channel = decltype(channelOf<T>(0));
template <class T> constexpr bool hasFloatChannels() {
    return Channel<T>(0.5f) != 0;
}

template <class T> CUEMU_INLINE T texelAs(cuemuTexel texel) {
    static_assert(sizeof(Channel<T>) <= 4, "a texture's channels have at most 32 bits");
    T result;
    for (size_t i = 0; i < sizeof(T) / sizeof(Channel<T>); i++)
        __builtin_memcpy((Channel<T> *)&result + i, &texel.bits[i], sizeof(Channel<T>));
    return result;
}

template <class T>
CUEMU_INLINE T sample(cudaTextureObject_t texture, int dimensions, float x, float y, float z,
                      bool isLayered = false, int layer = 0) {
    return texelAs<T>(
        cuemuSampleTexture(texture, dimensions, hasFloatChannels<T>(), x, y, z, isLayered, layer));
}

} // namespace cuemu

template <class T> CUEMU_INLINE cudaChannelFormatDesc cudaCreateChannelDesc() {
    using Channel = cuemu::Channel<T>;
    const int bits = 8 * sizeof(Channel), count = 8 * sizeof(T) / bits;
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
            cuemu::hasFloatChannels<T>() ? cudaChannelFormatKindFloat
            : Channel(-1) < Channel(1)   ? cudaChannelFormatKindSigned
                                         : cudaChannelFormatKindUnsigned};
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
    return {16, 0, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
    return {16, 16, 0, 0, cudaChannelFormatKindFloat};
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
    return {16, 16, 16, 16, cudaChannelFormatKindFloat};
}

template <class T> CUEMU_INLINE T tex1Dfetch(cudaTextureObject_t texture, int index) {
    return cuemu::texelAs<T>(cuemuIndexTexture(texture, cuemu::hasFloatChannels<T>(), index));
}
template <class T> CUEMU_INLINE T tex1D(cudaTextureObject_t texture, float x) {
    return cuemu::sample<T>(texture, 1, x, 0, 0);
}
template <class T> CUEMU_INLINE T tex2D(cudaTextureObject_t texture, float x, float y) {
    return cuemu::sample<T>(texture, 2, x, y, 0);
}
template <class T> CUEMU_INLINE T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
    return cuemu::sample<T>(texture, 3, x, y, z);
}
template <class T> CUEMU_INLINE T tex1DLayered(cudaTextureObject_t texture, float x, int layer) {
    return cuemu::sample<T>(texture, 1, x, 0, 0, true, layer);
}
template <class T>
CUEMU_INLINE T tex2DLayered(cudaTextureObject_t texture, float x, float y, int layer) {
    return cuemu::sample<T>(texture, 2, x, y, 0, true, layer);
}

template <class T> CUEMU_INLINE void tex1Dfetch(T *to, cudaTextureObject_t texture, int index) {
    *to = tex1Dfetch<T>(texture, index);
}
template <class T> CUEMU_INLINE void tex1D(T *to, cudaTextureObject_t texture, float x) {
    *to = tex1D<T>(texture, x);
}
template <class T> CUEMU_INLINE void tex2D(T *to, cudaTextureObject_t texture, float x, float y) {
    *to = tex2D<T>(texture, x, y);
}
template <class T>
CUEMU_INLINE void tex3D(T *to, cudaTextureObject_t texture, float x, float y, float z) {
    *to = tex3D<T>(texture, x, y, z);
}
template <class T>
CUEMU_INLINE void tex1DLayered(T *to, cudaTextureObject_t texture, float x, int layer) {
    *to = tex1DLayered<T>(texture, x, layer);
}
template <class T>
CUEMU_INLINE void tex2DLayered(T *to, cudaTextureObject_t texture, float x, float y, int layer) {
    *to = tex2DLayered<T>(texture, x, y, layer);
}

#define CUEMU_DEFINE_SURFACE(name, y, z, ...)                                                      \
    template <class T>                                                                             \
    CUEMU_INLINE T name##read(cudaSurfaceObject_t surface, __VA_ARGS__,                            \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {               \
        void *place = cuemuPlaceInSurface(surface, sizeof(T), x, y, z, mode);                      \
        return place ? *static_cast<T *>(place) : T();                                             \
    }                                                                                              \
    template <class T>                                                                             \
    CUEMU_INLINE void name##read(T *to, cudaSurfaceObject_t surface, __VA_ARGS__,                  \
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {            \
        *to = surf3Dread<T>(surface, x, y, z, mode);                                               \
    }                                                                                              \
    template <class T>                                                                             \
    CUEMU_INLINE void name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__,               \
                                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {           \
        if (void *place = cuemuPlaceInSurface(surface, sizeof(T), x, y, z, mode))                  \
            *static_cast<T *>(place) = value;                                                      \
    }
CUEMU_DEFINE_SURFACE(surf3D, y, z, int x, int y, int z)
CUEMU_DEFINE_SURFACE(surf2D, y, 0, int x, int y)
CUEMU_DEFINE_SURFACE(surf1D, 0, 0, int x)

#endif
