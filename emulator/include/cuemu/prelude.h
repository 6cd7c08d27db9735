// All that a .cu file can use without an #include.
#ifndef CUEMU_PRELUDE_H
#define CUEMU_PRELUDE_H

// Programs test these to choose between old and new forms of the API.
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0

// nvcc's own headers bring these in, and programs rely on that without knowing it.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>
#include <utility>

#include "../cuda_runtime.h"
#include "atomics.h"
#include "branches.h"
#include "conversions.h"
#include "integer_intrinsics.h"
#include "launch.h"
#include "launch_config.h"
#include "locals.h"
#include "math.h"
#include "registers.h"
#include "threads.h"
#include "variables.h"
#include "warps.h"

// The compiler checks formats by itself only while printf is a built-in, which here it is not.
extern "C" int printf(const char *, ...) __attribute__((format(printf, 1, 2)));

#ifdef __CUEMU_FAST__
extern "C" __attribute__((weak, used)) const char cuemuBuiltFast = 1;
#endif

#if __CUDA_ARCH_LIST__ >= 900
extern "C" __attribute__((weak, used)) const char cuemuBuiltForClusters = 1;
#endif

#endif
