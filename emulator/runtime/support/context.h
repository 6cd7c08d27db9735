// Saves one flow of control and resumes another. Only the registers that a call must preserve
// need saving, which is far quicker than ucontext, the fallback for other processors.
#ifndef CUEMU_SUPPORT_CONTEXT_H
#define CUEMU_SUPPORT_CONTEXT_H

#include "support/base.h"

#if !defined(CUEMU_PORTABLE_FIBERS) && !defined(__x86_64__) && !defined(__aarch64__)
#define CUEMU_PORTABLE_FIBERS
#endif

#ifdef CUEMU_PORTABLE_FIBERS
#include <ucontext.h>
typedef ucontext_t Context;
#else
typedef struct {
    void *stackPointer;            // The saved registers lie on the stack.
#ifdef __x86_64__
    void *framePointer, *resumeAt; // All that workers/switch.c saves, besides that.
#endif
} Context;
#endif

// The call that left `to` returns `answer`. It is quickest as a tail call: see context.c.
uint64_t emuSwitchContext(Context *from, Context *to, uint64_t answer);

// The same, but calls `entry` on an empty stack. That must end by switching away.
uint64_t emuStartContext(Context *from, char *stack, size_t bytes, void (*entry)(void));

#endif
