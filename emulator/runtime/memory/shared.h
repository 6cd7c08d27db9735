// One worker's __shared__ variables. Its blocks use the same addresses, one after another, and each
// finds them wiped, so that no result depends on which worker ran which blocks.
#ifndef CUEMU_MEMORY_SHARED_H
#define CUEMU_MEMORY_SHARED_H

#include "memory/buffer.h"

typedef struct {
    Buffer *buffer;
    uint64_t block; // The serial of the block that last met it.
} SharedVariable;

typedef struct {
    LIST(SharedVariable) variables; // By number. The first is the dynamic memory.
    LIST(Buffer *) unannounced;     // Those that a block may use without passing a declaration.
    size_t dynamicBytes;
    uint64_t block;
    void (*onWipe)(Buffer *buffer);
} SharedSpace;

// Of a variable that some block has met.
ALWAYS_INLINE size_t sharedNumberOf(const cuemuVariable *source) {
    return (size_t)__atomic_load_n(&source->state, __ATOMIC_RELAXED) - 1;
}

// The variable's buffer, ready for the current block. Null if there is no memory for it.
Buffer *emuMeetShared(SharedSpace *space, cuemuVariable *source);

// The same where another thread of the block has been first; else null.
ALWAYS_INLINE Buffer *sharedAlreadyMet(const SharedSpace *space, const cuemuVariable *source) {
    size_t number = sharedNumberOf(source);
    if (number >= space->variables.count || space->variables.items[number].block != space->block)
        return NULL;
    Buffer *buffer = space->variables.items[number].buffer;
    return buffer && buffer->variable == source ? buffer : NULL;
}

void emuStartSharedBlock(SharedSpace *space, uint64_t block, size_t dynamicBytes);

// The buffer of the variable with this number, if the current block may have used it; else null.
Buffer *emuSharedInUse(const SharedSpace *space, size_t number);

// Gives it the contents with which a block finds it.
void emuBlankShared(const Buffer *buffer);

// For a block that is set aside before it ends. Restoring frees the copy.
void *emuSaveShared(const SharedSpace *space);
void emuRestoreShared(SharedSpace *space, void *saved);

void emuFreeShared(SharedSpace *space);

#endif
