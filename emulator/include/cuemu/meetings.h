// The ways into the runtime at which a thread waits for others. On x86-64 each is a jump that may
// change every register, so the compiler saves only what the thread needs, and the runtime nothing:
// see runtime/workers/switch.c.
#ifndef CUEMU_CUEMU_MEETINGS_H
#define CUEMU_CUEMU_MEETINGS_H

#include "abi.h"
#include "keywords.h"

// AVX-512 and APX add registers, and a debugger can step over a call but not over a jump.
#if defined(__x86_64__) && !defined(__AVX512F__) && !defined(__APX_F__) &&                         \
    !defined(__CUDACC_DEBUG__)

#define CUEMU_JUMP(routine) "leaq 1f(%%rip), %%rax; jmp " #routine "; 1:"
#define CUEMU_OTHER_REGISTERS                                                                      \
    "rbx", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", \
        "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",       \
        "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)", "cc",        \
        "memory"

namespace cuemu {

CUEMU_INLINE void syncThreads() {
    __asm__ volatile(CUEMU_JUMP(cuemuJumpToBarrier)::
                         : "rax", "rdi", "rsi", "rdx", "rcx", "r8", CUEMU_OTHER_REGISTERS);
}

template <cuemuMeeting kind>
CUEMU_INLINE uint64_t meet(const char *name, unsigned mask, uint64_t value = 0,
                           uintptr_t argument = 0) {
    uint64_t answer;
    __asm__ volatile("movl %[kind], %%r8d; " CUEMU_JUMP(cuemuJumpToMeeting)
                     : "=&a"(answer), "+D"(name), "+S"(mask), "+d"(value), "+c"(argument)
                     : [kind] "i"(kind)
                     : "r8", CUEMU_OTHER_REGISTERS);
    return answer;
}

} // namespace cuemu

#else

namespace cuemu {

CUEMU_INLINE void syncThreads() {
    cuemuSyncThreads();
}

template <cuemuMeeting kind>
CUEMU_INLINE uint64_t meet(const char *name, unsigned mask, uint64_t value = 0,
                           uintptr_t argument = 0) {
    return cuemuMeet(name, mask, value, argument, kind);
}

} // namespace cuemu

#endif

#endif
