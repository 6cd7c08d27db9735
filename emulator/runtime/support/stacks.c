// A barrier visits a thousand stacks in turn, and uses a line or two of each. Were they evenly
// spaced, all would compete for the same few entries of the cache and the TLB, so each mapping has
// an odd number of pages and its stack starts at a different place in the top one.
#include "support/stacks.h"

#include "support/settings.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

// A GPU thread may have 512 KiB of local memory. Threads that never wait all run on the first
// stack, so only that one is always roomy.
enum { FIRST_STACK = 1024 << 10, STACK = 576 << 10, SMALL_STACK = 64 << 10, GUARD = 64 << 10 };
enum { SIGNAL_STACK = 128 << 10 };

static size_t pageBytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

Stack *emuAddStack(Stacks *stacks) {
    size_t bytes = stacks->all.count == 0            ? FIRST_STACK
                   : emuSettings.addressSpaceLimited ? SMALL_STACK
                                                     : STACK;
    bytes += pageBytes();
    char *mapping = mmap(NULL, GUARD + bytes, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping + GUARD, bytes, PROT_READ | PROT_WRITE) != 0)
        emuOutOfMemory();
    Stack *stack = emuAllocate(sizeof *stack);
    stack->base = (uintptr_t)mapping + GUARD;
    stack->bytes = bytes - stacks->all.count % 19 * 3 * CACHE_LINE;
    APPEND(stacks->all, stack);
    return stack;
}

void emuReturnAllStacks(Stacks *stacks) {
    stacks->free = NULL;
    for (size_t i = 0; i < stacks->all.count; i++)
        returnStack(stacks, stacks->all.items[i]);
}

void emuFreeStacks(Stacks *stacks) {
    for (size_t i = 0; i < stacks->all.count; i++) {
        Stack *stack = stacks->all.items[i];
        munmap((void *)(stack->base - GUARD), GUARD + roundUp(stack->bytes, pageBytes()));
        free(stack);
    }
    free(stacks->all.items);
    *stacks = (Stacks){0};
}

bool emuIsStackGuard(const Stack *stack, uintptr_t address) {
    return address < stack->base && stack->base - address <= FIRST_STACK;
}

void emuProvideSignalStack(void) {
    static THREAD_LOCAL bool provided;
    if (provided)
        return;
    provided = true;
    stack_t stack = {.ss_sp = emuAllocateSparse(SIGNAL_STACK), .ss_size = SIGNAL_STACK};
    if (stack.ss_sp)
        sigaltstack(&stack, NULL);
}
