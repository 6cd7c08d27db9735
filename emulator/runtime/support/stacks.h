// The stacks of one worker. A CUDA thread needs one of its own only while it waits; otherwise one
// stack serves thread after thread.
#ifndef CUEMU_SUPPORT_STACKS_H
#define CUEMU_SUPPORT_STACKS_H

#include "support/base.h"

typedef struct Stack {
    uintptr_t base;
    size_t bytes;
    struct Stack *nextFree;
} Stack;

typedef struct {
    Stack *free;
    bool firstIsFree;
    LIST(Stack *) all;
} Stacks;

Stack *emuAddStack(Stacks *stacks);

// The first stack is the roomiest, so it is always preferred.
ALWAYS_INLINE Stack *takeStack(Stacks *stacks) {
    Stack *stack = stacks->free;
    if (stacks->firstIsFree) {
        stacks->firstIsFree = false;
        return stacks->all.items[0];
    }
    if (UNLIKELY(!stack))
        return emuAddStack(stacks);
    stacks->free = stack->nextFree;
    return stack;
}

// The stack may still be in use, as long as none is taken before it is left.
ALWAYS_INLINE void returnStack(Stacks *stacks, Stack *stack) {
    if (stack == stacks->all.items[0]) {
        stacks->firstIsFree = true;
    } else {
        stack->nextFree = stacks->free;
        stacks->free = stack;
    }
}

void emuReturnAllStacks(Stacks *stacks);
void emuFreeStacks(Stacks *stacks);

ALWAYS_INLINE bool isOnStack(const Stack *stack, uintptr_t address) {
    return address - stack->base < stack->bytes;
}

// Whether a fault at this address means that the stack overflowed.
bool emuIsStackGuard(const Stack *stack, uintptr_t address);

// Lets the calling thread handle a signal although its stack is full.
void emuProvideSignalStack(void);

#endif
