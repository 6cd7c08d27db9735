// A variable is wiped when the block's first thread passes its declaration, so a block pays only
// for the variables of its own kernel.
#include "memory/shared.h"

#include "memory/bits.h"
#include "memory/poison.h"
#include "memory/variables.h"
#include "model/device.h"
#include "support/settings.h"

#include <stdatomic.h>

// A variable's state is its number plus 1, the same in every worker.
static size_t numberOf(cuemuVariable *source) {
    static atomic_size_t given = 1;
    void *state = __atomic_load_n(&source->state, __ATOMIC_RELAXED);
    if (!state) {
        void *fresh = (void *)(source->kind == CUEMU_VARIABLE_DYNAMIC_SHARED ? 1 : ++given);
        if (__atomic_compare_exchange_n(&source->state, &state, fresh, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            state = fresh;
    }
    return (size_t)state - 1;
}

void emuBlankShared(const Buffer *buffer) {
    // The checks name a read of what nothing wrote, and zeros let the run go on to other mistakes.
    // Without them, zeros would make a forgotten initialisation look right.
    if (emuSettings.checks)
        memset((void *)buffer->base, 0, buffer->bytes);
    else
        emuPoison(buffer->base, roundUp(buffer->bytes, sizeof(uint32_t)));
}

static void wipe(SharedSpace *space, Buffer *buffer) {
    if (buffer->variable->kind == CUEMU_VARIABLE_DYNAMIC_SHARED)
        buffer->bytes = buffer->usableBytes = space->dynamicBytes;
    emuBlankShared(buffer);
    if (space->onWipe)
        space->onWipe(buffer);
}

static bool isUnannounced(const SharedSpace *space, const Buffer *buffer) {
    for (size_t i = 0; i < space->unannounced.count; i++)
        if (space->unannounced.items[i] == buffer)
            return true;
    return false;
}

Buffer *emuMeetShared(SharedSpace *space, cuemuVariable *source) {
    size_t number = numberOf(source);
    while (space->variables.count <= number)
        APPEND(space->variables, (SharedVariable){0});
    SharedVariable *variable = &space->variables.items[number];
    bool isNew = !variable->buffer;
    if (isNew)
        variable->buffer = emuCreateBuffer(
            (Buffer){.space = SPACE_SHARED, .bytes = number ? source->bytes : SHARED_BYTES_OPT_IN});
    Buffer *buffer = variable->buffer;
    if (!buffer)
        return NULL;
    buffer->owner = space;
    emuNameAfter(buffer, source); // Each kernel has its own name for the dynamic memory.
    bool wiped = isUnannounced(space, buffer);
    if (isNew || (variable->block != space->block && !wiped))
        wipe(space, buffer);
    if (source->outsideFunctions && !wiped)
        APPEND(space->unannounced, buffer);
    variable->block = space->block;
    return buffer;
}

void emuStartSharedBlock(SharedSpace *space, uint64_t block, size_t dynamicBytes) {
    space->block = block;
    space->dynamicBytes = dynamicBytes;
    for (size_t i = 0; i < space->unannounced.count; i++)
        wipe(space, space->unannounced.items[i]);
}

Buffer *emuSharedInUse(const SharedSpace *space, size_t number) {
    const SharedVariable *variable = &space->variables.items[number];
    bool inUse = variable->block == space->block || isUnannounced(space, variable->buffer);
    return inUse ? variable->buffer : NULL;
}

typedef struct {
    uint64_t block;
    size_t count; // More variables may be defined before the block resumes.
    struct {
        void *bytes, *written; // Null for a variable that the block has not used.
        uint64_t writtenBy;
    } variables[];
} Saved;

void *emuSaveShared(const SharedSpace *space) {
    size_t count = space->variables.count;
    Saved *saved = emuAllocate(sizeof *saved + count * sizeof saved->variables[0]);
    saved->block = space->block;
    saved->count = count;
    for (size_t i = 0; i < count; i++) {
        const Buffer *buffer = emuSharedInUse(space, i);
        if (!buffer)
            continue;
        saved->variables[i].bytes = emuCopyOf((void *)buffer->base, buffer->bytes);
        saved->variables[i].written = emuCopyOf(buffer->written, bitmapBytes(buffer->bytes));
        saved->variables[i].writtenBy = buffer->block;
    }
    return saved;
}

void emuRestoreShared(SharedSpace *space, void *copy) {
    Saved *saved = copy;
    emuStartSharedBlock(space, saved->block, space->dynamicBytes);
    for (size_t i = 0; i < saved->count; i++) {
        if (!saved->variables[i].bytes)
            continue;
        Buffer *buffer = space->variables.items[i].buffer;
        memcpy((void *)buffer->base, saved->variables[i].bytes, buffer->bytes);
        memcpy(buffer->written, saved->variables[i].written, bitmapBytes(buffer->bytes));
        buffer->block = saved->variables[i].writtenBy;
        space->variables.items[i].block = saved->block;
        free(saved->variables[i].bytes);
        free(saved->variables[i].written);
    }
    free(saved);
}

void emuFreeShared(SharedSpace *space) {
    for (size_t i = 0; i < space->variables.count; i++)
        if (space->variables.items[i].buffer)
            emuFreeBuffer(space->variables.items[i].buffer, 0);
    free(space->variables.items);
    free(space->unannounced.items);
    *space = (SharedSpace){0};
}
