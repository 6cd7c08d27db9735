// A CUDA array is a device buffer of rows with no padding, whose address the program never learns.
#ifndef CUEMU_API_ARRAYS_H
#define CUEMU_API_ARRAYS_H

#include "api/call.h"

enum { MAX_LAYER_SIDE = 1 << 15, MAX_LAYERS = 2048 };

typedef struct {
    cudaPitchedPtr memory;
    cudaChannelFormatDesc format;
    cudaExtent extent; // As it was given: 0 for a dimension that it lacks.
    unsigned flags;
} Array;

cudaError_t emuFindArray(cudaArray_const_t handle, Array **array);
cudaError_t emuCheckFormat(cudaChannelFormatDesc format);

static inline size_t texelBytes(cudaChannelFormatDesc format) {
    return (size_t)(format.x + format.y + format.z + format.w) / 8;
}

#endif
