// The CUDA runtime API. Like nvcc, cuemu includes it at the top of every .cu file.
#ifndef CUEMU_CUDA_RUNTIME_H
#define CUEMU_CUDA_RUNTIME_H

// Programs test these to learn whether the real headers have been included.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#include "cuda_runtime_api.h"
#include "cuemu/keywords.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "cuemu/api_overloads.h"
#include "cuemu/textures.h"
#endif

#endif
