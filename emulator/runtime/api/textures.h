// A texture object is a description of memory, and of how a fetch reads it.
#ifndef CUEMU_API_TEXTURES_H
#define CUEMU_API_TEXTURES_H

#include "api/arrays.h"

typedef struct {
    uintptr_t base;
    size_t sizes[3], steps[3]; // In texels, and in bytes.
    unsigned dimensions;       // 0 for linear memory, which only tex1Dfetch reads.
    size_t layers;             // Or 0. They are steps[2] apart.
    cudaChannelFormatDesc format;
    cudaTextureDesc modes;
    bool givesFloats;
} Texture;

#endif
