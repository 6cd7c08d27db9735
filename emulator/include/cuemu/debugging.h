// What a CUDA file built with -G needs beyond the prelude.
#ifndef CUEMU_DEBUGGING_H
#define CUEMU_DEBUGGING_H

#include "threads.h"

#include <type_traits>

namespace cuemu {

// A kernel's argument is copied as bytes, so rewriter/kernel_frames.c must run no constructor.
template <class T>
using Passed =
    std::conditional_t<std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T>,
                       T, T &>;

// A line that holds only an inlined call has no code of its own, so a breakpoint there would slip
// to the next line: past the barrier. This gives it some.
inline int markLine() {
    return 0;
}

} // namespace cuemu

CUEMU_INLINE void __syncthreads(int) {
    __syncthreads();
}
#define __syncthreads() __syncthreads(::cuemu::markLine())

// A debugger names a variable after its symbol, and these read as threadIdx and so on. The link
// points each symbol at the runtime's variable: see driver/toolchain.c.
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownThreadIdx __asm__("_Z9threadIdx");
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownBlockIdx __asm__("_Z8blockIdx");
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownBlockDim __asm__("_Z8blockDim");
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownGridDim __asm__("_Z7gridDim");

#endif
