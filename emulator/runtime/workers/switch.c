// The usual cases of emuWaitAtBarrier and emuMeet, for x86-64. The program jumps here with its
// place in rax, and has told its compiler that every register will change (see cuemu/meetings.h).
// So it has saved just the values that it needs, and a switch is two dozen instructions with no
// call or return. Anything unusual goes to those two functions after all.
#include "workers/lanes.h"
#include "workers/waiting.h"

#ifdef __x86_64__

// clang-format off

// rbx and r12 hold the way back, and the .cfi lines say so to a backtrace.
#define CALL_AND_RESUME(function)                                                                  \
    "    mov %rsp, %rbx; mov %rax, %r12\n"                                                         \
    "    .cfi_def_cfa %rbx, 0; .cfi_register %rip, %r12\n"                                         \
    "    sub $128, %rsp; and $-16, %rsp\n"                                                         \
    "    call " #function "\n"                                                                     \
    "    mov %rbx, %rsp; jmp *%r12\n"

#ifdef CUEMU_PORTABLE_FIBERS
#define USUAL_BARRIER ""
#define USUAL_MEETING ""
#else

_Static_assert(sizeof(Thread) == 1 << 6 && sizeof(Offer) == 1 << 5 && offsetof(Offer, value) == 8 &&
                   offsetof(Offer, argument) == 16 && offsetof(Offer, mask) == 24 &&
                   offsetof(Offer, kind) == 28,
               "the code below counts on these");

// As waitIn. r9 is the place, r10 the warp and r11d the lane.
#define WAIT_IN(set)                                                                               \
    "    mov %fs:emuWorker@tpoff + .Lthread, %rdi\n"                                               \
    "    mov %rsp, .Lcontext(%rdi); mov %rbp, .Lcontext + 8(%rdi)\n"                               \
    "    mov %rax, .Lcontext + 16(%rdi); mov %r9, .LwaitsAt(%rdi)\n"                               \
    "    mov .L" #set "(%r10), %ecx; bts %r11d, %ecx; mov %ecx, .L" #set "(%r10)\n"                \
    "    mov .Lready(%r10), %ecx; test %ecx, %ecx; jz 2f\n"                                        \
    "    rep bsf %ecx, %edi; lea -1(%rcx), %esi; and %esi, %ecx; mov %ecx, .Lready(%r10)\n"        \
    "    shl $6, %edi; add .Lthreads(%r10), %rdi\n"                                                \
    "    mov %rdi, %fs:emuWorker@tpoff + .Lthread\n"                                               \
    "    movaps (%rdi), %xmm0; movaps %xmm0, %fs:emuWorker@tpoff + .Lposition\n"                   \
    "    mov .Lcontext(%rdi), %rsp; mov .Lcontext + 8(%rdi), %rbp\n"                               \
    "    mov .Lanswer(%rdi), %rax\n"                                                               \
    "    jmp *.Lcontext + 16(%rdi)\n"                                                              \
    "2:  sub $128, %rsp; and $-16, %rsp\n"                                                         \
    "    mov %fs:0, %rdi; lea emuWorker@tpoff + .Ldiscarded(%rdi), %rdi\n"                         \
    "    call emuSwitchBeyondReady\n"

#define FIND_LANE                                                                                  \
    "    mov %fs:emuWorker@tpoff + .Lwarp, %r10; test %r10, %r10; jz 1f\n"                         \
    "    mov %fs:emuWorker@tpoff + .Lnumber, %r11d\n"

#define USUAL_BARRIER                                                                              \
    FIND_LANE                                                                                      \
    "    mov %fs:emuWorker@tpoff + .Lblock, %rdx; cmp %r9, .LbarrierPc(%rdx); jne 1f\n"            \
    WAIT_IN(atBarrier)

#define USUAL_MEETING                                                                              \
    FIND_LANE                                                                                      \
    "    bt %r11d, %esi; jnc 1f\n"                                                                 \
    "    cmp %rdi, .LlatestName(%r10); jne 1f; cmp %esi, .LlatestMask(%r10); jne 1f\n"             \
    "    mov %r11d, %ebx; and $31, %ebx; shl $5, %ebx; lea .Loffers(%r10,%rbx), %rbx\n"            \
    "    mov %rdi, (%rbx); mov %rdx, 8(%rbx); mov %rcx, 16(%rbx)\n"                                \
    "    mov %esi, 24(%rbx); mov %r8d, 28(%rbx)\n"                                                 \
    WAIT_IN(atCollective)
#endif

#define ROUTINE(name, usual, unusual)                                                              \
    ".balign 64; .globl " #name "; .type " #name ", @function\n" #name ":\n"                       \
    "    .cfi_startproc; .cfi_undefined %rip\n"                                                    \
    "    lea -1(%rax), %r9\n" usual "1:\n" unusual "    .cfi_endproc\n"                            \
    ".size " #name ", . - " #name "\n"

__asm__(".pushsection .text\n"
        ROUTINE(cuemuJumpToBarrier, USUAL_BARRIER,
                "    mov %r9, %rdi\n" CALL_AND_RESUME(emuWaitAtBarrier))
        ROUTINE(cuemuJumpToMeeting, USUAL_MEETING, CALL_AND_RESUME(emuMeet))
        ".popsection\n");

// clang-format on

#define OFFSET(name, Type, member) __asm__(".set .L" #name ", %c0" ::"i"(offsetof(Type, member)))

// Never called: an asm statement can have operands only within a function.
__attribute__((used)) static void nameOffsets(void) {
    OFFSET(position, Worker, running.position);
    OFFSET(number, Worker, running.position.number);
    OFFSET(block, Worker, running.block);
    OFFSET(warp, Worker, running.warp);
    OFFSET(thread, Worker, running.thread);
    OFFSET(discarded, Worker, discarded);
    OFFSET(barrierPc, Block, barrierPc);
    OFFSET(ready, Warp, ready);
    OFFSET(atBarrier, Warp, atBarrier);
    OFFSET(atCollective, Warp, atCollective);
    OFFSET(threads, Warp, threads);
    OFFSET(offers, Warp, offers);
    OFFSET(latestName, Warp, latestOffer.name);
    OFFSET(latestMask, Warp, latestOffer.mask);
    OFFSET(context, Thread, context);
    OFFSET(waitsAt, Thread, waitsAt);
    OFFSET(answer, Thread, answer);
}

#endif
