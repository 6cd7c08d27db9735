// What the rewriter turns launches, kernels and API calls into.
#ifndef CUEMU_LAUNCH_H
#define CUEMU_LAUNCH_H

#include "../cuda_runtime.h"
#include "abi.h"

#include <type_traits>
#include <utility>

// Declared const, so the compiler does not report loads from it to the runtime.
extern "C" __attribute__((aligned(64)))
const unsigned char cuemuParameters[CUEMU_MAX_PARAMETER_BYTES];

namespace cuemu {

CUEMU_INLINE void configure(dim3 grid, dim3 block, size_t sharedBytes = 0,
                            cudaStream_t stream = nullptr) {
    cuemuPushConfiguration({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes,
                           stream);
}

// Each thread gets its own copy of the arguments. As on a GPU they are copied as bytes, and no
// constructor or destructor runs.
template <class Body> void runThread() {
#ifdef __CUEMU_FAST__
    if constexpr (std::is_trivially_copyable_v<Body>) { // The compiler then copies only what is
                                                        // used.
        Body body = *reinterpret_cast<const Body *>(cuemuParameters);
        body();
        return;
    }
#endif
    union Copy {
        Body body;
        CUEMU_INLINE Copy() {}
        CUEMU_INLINE ~Copy() {}
    } copy;
    __builtin_memcpy(static_cast<void *>(&copy), cuemuParameters, sizeof(Body));
    copy.body();
}

template <class Body> CUEMU_INLINE void launch(cuemuKernel &kernel, const Body &body) {
    static_assert(sizeof(Body) <= CUEMU_MAX_PARAMETER_BYTES - 4,
                  "a kernel's arguments may take at most 32764 bytes; pass a pointer instead");
    cuemuLaunch(&kernel, runThread<Body>, &body, sizeof(Body));
}

template <class Declared, class T> CUEMU_INLINE void nameArgument(const char *name, T &argument) {
    if constexpr (std::is_reference_v<Declared>)
        cuemuNameArgument(name, reinterpret_cast<uintptr_t>(__builtin_addressof(argument)), true);
    else if constexpr (std::is_pointer_v<Declared>)
        cuemuNameArgument(name, reinterpret_cast<uintptr_t>(argument), false);
}

// `cuemu::discard(), cudaFree(p);` hands the ignored result to the runtime.
struct Discard {};
CUEMU_INLINE Discard discard() {
    return {};
}
CUEMU_INLINE void operator,(Discard, cudaError_t result) {
    cuemuDiscardResult(result);
}

// The value of a cudaMemset passes through this.
template <class T> CUEMU_INLINE T fillValue(T value) {
    if constexpr (std::is_floating_point_v<T>)
        cuemuNoteRealFill(double(value));
    return value;
}

template <class... Parameters, size_t... index>
CUEMU_INLINE cudaError_t callWithArray(void (*kernel)(Parameters...), void **arguments,
                                       std::index_sequence<index...>) {
    kernel(*static_cast<std::remove_reference_t<Parameters> *>(arguments[index])...);
    return cuemuLaunchResult();
}

template <class... Parameters>
CUEMU_INLINE cudaError_t callWithArray(void (*kernel)(Parameters...), void **arguments) {
    if (sizeof...(Parameters) > 0 && !arguments)
        return cuemuLaunchWithNoArguments();
    return callWithArray(kernel, arguments, std::index_sequence_for<Parameters...>());
}

CUEMU_INLINE cudaError_t callWithArray(const void *kernel, void **arguments) {
    cuemuCallKernel(kernel, arguments);
    return cuemuLaunchResult();
}

// `(void *)k` becomes `(void *)keepKernel(k)`, where k may be a kernel.
template <class... Parameters> auto keepKernel(void (*kernel)(Parameters...)) {
    cuemuKeepKernel((const void *)kernel, [](const void *kept, void **arguments) {
        callWithArray((void (*)(Parameters...))kept, arguments);
    });
    return kernel;
}
template <class Other> CUEMU_INLINE Other keepKernel(Other other) {
    return other;
}

} // namespace cuemu

template <class Kernel>
CUEMU_INLINE cudaError_t cudaLaunchKernel(Kernel *kernel, dim3 grid, dim3 block, void **arguments,
                                          size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
    cuemu::configure(grid, block, sharedBytes, stream);
    return cuemu::callWithArray(kernel, arguments);
}

template <class Kernel>
CUEMU_INLINE cudaError_t cudaLaunchCooperativeKernel(Kernel *kernel, dim3 grid, dim3 block,
                                                     void **arguments, size_t sharedBytes = 0,
                                                     cudaStream_t stream = nullptr) {
    cuemu::configure(grid, block, sharedBytes, stream);
    cuemuMakeCooperative();
    return cuemu::callWithArray(kernel, arguments);
}

#endif
