// What a CUDA file built with -G needs beyond the prelude.
#ifndef CUEMU_DEBUGGING_H
#define CUEMU_DEBUGGING_H

#include "threads.h"
#include "variables.h"

#include <type_traits>

namespace cuemu {

// A kernel's argument is copied as bytes, so rewriter/kernel_frames.c must run no constructor.
template <class T>
using Passed =
    std::conditional_t<std::is_trivially_copyable_v<T> && std::is_trivially_copy_constructible_v<T>,
                       T, T &>;

// The compiler knows the size of an object only when it optimises. An array still has its type.
template <class T, size_t count> CUEMU_INLINE void measure(T (&array)[count]) {
    cuemuNoteObjectSize(reinterpret_cast<uintptr_t>(array), sizeof array);
}

// See rewriter/line_marks.c.
__attribute__((used)) inline void markLine() {}

} // namespace cuemu

// A debugger names a variable after its symbol, and these read as threadIdx and so on. The link
// points each symbol at the runtime's variable: see driver/toolchain.c.
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownThreadIdx __asm__("_Z9threadIdx");
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownBlockIdx __asm__("_Z8blockIdx");
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownBlockDim __asm__("_Z8blockDim");
__attribute__((weak)) CUEMU_THREAD_LOCAL uint3 cuemuShownGridDim __asm__("_Z7gridDim");

#endif
