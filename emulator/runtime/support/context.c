// Most of a switch is one branch. The processor expects a return to go where the call came from,
// but the next thread usually waits somewhere else than this one. So a switch jumps, which the
// processor learns to predict.
#include "support/context.h"

#ifdef CUEMU_PORTABLE_FIBERS

uint64_t emuSwitchContext(Context *from, Context *to, uint64_t answer) {
    static THREAD_LOCAL volatile uint64_t passed;
    passed = answer;
    swapcontext(from, to);
    return passed;
}

uint64_t emuStartContext(Context *from, char *stack, size_t bytes, void (*entry)(void)) {
    static THREAD_LOCAL Context fresh;
    getcontext(&fresh);
    fresh.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
    fresh.uc_link = NULL;
    makecontext(&fresh, entry, 0);
    return emuSwitchContext(from, &fresh, 0);
}

#elif defined(__x86_64__)

#define SAVE                                                                                       \
    "    push %rbx; push %r12; push %r13; push %r14; push %r15\n"                                  \
    "    lea .LemuResume(%rip), %rax\n"                                                            \
    "    mov %rsp, (%rdi); mov %rbp, 8(%rdi); mov %rax, 16(%rdi)\n"

// Marking a new stack's return address undefined ends a backtrace there.
__asm__(".pushsection .text\n"
        ".balign 64\n"
        ".globl emuSwitchContext, emuStartContext\n"
        "emuSwitchContext:\n" SAVE "    mov (%rsi), %rsp; mov 8(%rsi), %rbp\n"
        "    mov %rdx, %rax\n"
        "    jmp *16(%rsi)\n"
        ".LemuResume:\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx\n"
        "    pop %rcx; jmp *%rcx\n"
        "emuStartContext:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined %rip\n" SAVE "    lea (%rsi,%rdx), %rsp\n"
        "    xor %ebp, %ebp\n"
        "    call *%rcx\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        ".popsection\n");

#else

#define SAVE                                                                                       \
    "    stp x19, x20, [sp, #-160]!\n"                                                             \
    "    stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]; stp x25, x26, [sp, #48]\n"              \
    "    stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]\n"                                       \
    "    stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"                                        \
    "    stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"                                     \
    "    mov x4, sp; str x4, [x0]\n"

__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".globl emuSwitchContext, emuStartContext\n"
        "emuSwitchContext:\n" SAVE "    ldr x3, [x1]; mov sp, x3\n"
        "    mov x0, x2; mov x4, x30\n"
        "    ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]; ldp x25, x26, [sp, #48]\n"
        "    ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]\n"
        "    ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
        "    ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
        "    ldp x19, x20, [sp], #160\n"
        "    cmp x4, x30; b.ne 1f\n"
        "    ret\n"
        "1:  br x30\n"
        "emuStartContext:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined x30\n" SAVE "    add x1, x1, x2; mov sp, x1\n"
        "    mov x29, #0\n"
        "    blr x3\n"
        "    brk #0\n"
        "    .cfi_endproc\n"
        ".popsection\n");

#endif
