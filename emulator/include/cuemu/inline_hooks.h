// A call for each load and store makes a loop several times slower, mostly because the compiler
// keeps no float in a register across a call. With gcc on x86-64, this header takes both costs
// away.
//
// An assembler macro named `call` turns each call of a hook into the test of its window, and puts
// what happens after a miss out of line. And each hook gets a stand-in that never runs, from which
// -fipa-ra learns that xmm12 to xmm15 survive the call. runtime/hooks/inline.c keeps that promise.
//
// Other compilers call the hooks in runtime/hooks/accesses.c, with the same results.
#ifndef CUEMU_CUEMU_INLINE_HOOKS_H
#define CUEMU_CUEMU_INLINE_HOOKS_H

// The shape of cuemuWindows, a thread-local table: see runtime/checks/windows.h.
#define CUEMU_WINDOW_BYTES 64
#define CUEMU_WINDOWS_OF_A_KIND 128

#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ <= 15 && !defined(__AVX__) &&           \
    defined(__cplusplus)

#define CUEMU_TEXT_OF(value) #value
#define CUEMU_TEXT(value) CUEMU_TEXT_OF(value)

#define CUEMU_MATCH_ACCESS(hook, kind)                                                             \
    ".ifc \"\\target\", \"__tsan_" #hook "\"; cuemuTest " #hook ", " #kind "; .exitm; .endif\n"
#define CUEMU_MATCH_REPORT(hook, ...)                                                              \
    ".ifc \"\\target\", \"__ubsan_handle_" #hook "\"; cuemuReport " #hook "; .exitm; .endif\n"

// clang-format off
// An access has the number of its kind of window, and a report its parameters.
#define CUEMU_HOOKS(ACCESS, REPORT)                                                                \
    REPORT(type_mismatch_v1, void *, void *)                                                       \
    ACCESS(read8, 6) ACCESS(write8, 7) ACCESS(read4, 4) ACCESS(write4, 5)                          \
    ACCESS(read1, 0) ACCESS(write1, 1) ACCESS(read2, 2) ACCESS(write2, 3)                          \
    ACCESS(read16, 8) ACCESS(write16, 9)                                                           \
    REPORT(out_of_bounds, void *, void *)                                                          \
    REPORT(float_cast_overflow, void *, void *)                                                    \
    REPORT(divrem_overflow, void *, void *, void *)                                                \
    REPORT(shift_out_of_bounds, void *, void *, void *)

__asm__(".set .LcuemuBytes, " CUEMU_TEXT(CUEMU_WINDOW_BYTES) "\n"
        ".set .LcuemuOfAKind, " CUEMU_TEXT(CUEMU_WINDOWS_OF_A_KIND) "\n"
        ".set .LcuemuPlace, 0\n"

        ".macro cuemuTest hook, kind\n"
        "    .set .LcuemuPlace, (.LcuemuPlace + 1) % .LcuemuOfAKind\n"
        "    .set .LcuemuWindow\\@, (\\kind * .LcuemuOfAKind + .LcuemuPlace) * .LcuemuBytes\n"
        "    movq %rdi, %rdx\n"
        "    subq %fs:cuemuWindows@tpoff + .LcuemuWindow\\@, %rdx\n"
        "    cmpq %fs:cuemuWindows@tpoff + .LcuemuWindow\\@ + 8, %rdx\n"
        "    jae .LcuemuMiss\\@\n"
        ".LcuemuBack\\@:\n"
        "    .subsection 1\n"
        ".LcuemuMiss\\@:\n"
        "    movl $.LcuemuWindow\\@, %esi\n"
        "    leaq .LcuemuBack\\@ - 1(%rip), %rcx\n"
        "    callq cuemuInline_\\hook\n"
        "    jmp .LcuemuBack\\@\n"
        "    .subsection 0\n"
        ".endm\n"

        ".macro cuemuReport hook\n"
        "    leaq 0(%rip), %rcx\n"
        "    callq cuemuInline_\\hook\n"
        ".endm\n"

        ".macro call target:vararg\n"
        CUEMU_HOOKS(CUEMU_MATCH_ACCESS, CUEMU_MATCH_REPORT)
        "    callq \\target\n"
        ".endm\n");
// clang-format on

// It is made weak behind the compiler's back, so the runtime's function of that name wins.
#define CUEMU_STAND_IN(name, ...)                                                                  \
    extern "C" __attribute__((no_reorder, used, noinline,                                          \
                              no_sanitize_thread)) void __builtin_##name(__VA_ARGS__) {            \
        __asm__ volatile(".weak " #name ::                                                         \
                             : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11",        \
                               "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",     \
                               "xmm8", "xmm9", "xmm10", "xmm11", "cc", "memory");                  \
    }
#define CUEMU_ACCESS_STAND_IN(hook, kind) CUEMU_STAND_IN(__tsan_##hook, void *)
#define CUEMU_REPORT_STAND_IN(hook, ...) CUEMU_STAND_IN(__ubsan_handle_##hook, __VA_ARGS__)
CUEMU_HOOKS(CUEMU_ACCESS_STAND_IN, CUEMU_REPORT_STAND_IN)

#endif

#endif
