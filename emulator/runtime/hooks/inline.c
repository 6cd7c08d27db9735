// Where the tests that cuemu/inline_hooks.h puts into a program go when they fail. The program
// keeps values in xmm12 to xmm15 meanwhile. So this file is compiled without those registers, and
// calls other files only through emuCallKeeping.
#include "hooks/hooks.h"

#ifdef __x86_64__

_Static_assert(sizeof(Window) == CUEMU_WINDOW_BYTES && offsetof(Window, begin) == 0 &&
                   offsetof(Window, freeBytes) == 8,
               "cuemu/inline_hooks.h tests these");

// Calls `function` with the other four arguments. It must be reached by a tail call: it shows the
// program's own frame, at `pc`, as its caller's, since the code in between has no place in the
// source.
void emuCallKeeping(uintptr_t first, uintptr_t second, uintptr_t third, Pc pc,
                    void (*function)(void));

__asm__(".pushsection .text\n"
        ".balign 32\n"
        ".globl emuCallKeeping\n"
        "emuCallKeeping:\n"
        "    .cfi_startproc\n"
        "    lea 1(%rcx), %rax; push %rax; push %rbp; mov %rsp, %rbp\n"
        "    .cfi_def_cfa %rbp, 24; .cfi_offset %rip, -16; .cfi_offset %rbp, -24\n"
        "    sub $64, %rsp; and $-16, %rsp\n"
        "    movaps %xmm12, (%rsp); movaps %xmm13, 16(%rsp)\n"
        "    movaps %xmm14, 32(%rsp); movaps %xmm15, 48(%rsp)\n"
        "    call *%r8\n"
        "    movaps (%rsp), %xmm12; movaps 16(%rsp), %xmm13\n"
        "    movaps 32(%rsp), %xmm14; movaps 48(%rsp), %xmm15\n"
        "    leave; pop %rax\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".popsection\n");

#define ACCESS(name, size, writes)                                                                 \
    void cuemuInline_##name(uintptr_t address, size_t windowAt, size_t offset, Pc pc) {            \
        Window *window = (Window *)((char *)emuWorker.windows.all + windowAt);                     \
        if (!settleInWindow(window, offset, size, writes))                                         \
            emuCallKeeping(address, (uintptr_t)window, 0, pc, (void (*)(void))emuMiss_##name);     \
    }
PLAIN_ACCESSES(ACCESS)

#define REPORT(name)                                                                               \
    void cuemuInline_##name(uintptr_t check, uintptr_t first, uintptr_t second, Pc pc) {           \
        emuCallKeeping(check, first, second, pc, (void (*)(void))emuReport_##name);                \
    }
TYPE_REPORTS(REPORT)

#endif
