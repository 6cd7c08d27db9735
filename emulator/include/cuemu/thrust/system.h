// Thrust's "device system", on emulated device memory.
//
// Thrust writes nearly all its algorithms in terms of a few that a system supplies, and finds those
// by the namespace of the execution policy. These headers supply them in thrust::system::cuda.
#ifndef CUEMU_THRUST_SYSTEM_H
#define CUEMU_THRUST_SYSTEM_H

#ifndef THRUST_DEVICE_SYSTEM // A program may ask for another system, with -D.

// Thrust includes the headers of its plain C++ system, which do no harm, and takes the names of
// ours.
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#include <thrust/detail/config.h>
#undef __THRUST_DEVICE_SYSTEM_NAMESPACE
#undef __THRUST_DEVICE_SYSTEM_ROOT
#define __THRUST_DEVICE_SYSTEM_NAMESPACE cuda
// clang-format off
#define __THRUST_DEVICE_SYSTEM_ROOT thrust/system/cpp

// Each needs the one before, and Thrust's own headers need the first.
#include "policies.h"
#include "memory.h"
#include "copies.h"
#include "algorithms.h"
// clang-format on

// NVIDIA's system brings these in, and programs rely on that without knowing it.
#include <array>
#include <chrono>
#include <optional>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/functional.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/pair.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>
#include <thrust/tuple.h>
#include <thrust/zip_function.h>

#endif

#endif
