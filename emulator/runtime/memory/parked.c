// What the checks know of a variable is parked with its bytes, so an access from another block is
// compared with the owner's own.
#include "memory/parked.h"

#include "memory/bits.h"
#include "memory/variables.h"
#include "model/kernel.h"

typedef struct {
    Buffer *buffer;
    bool inUse; // By the running cluster.
} Parked;

// For each rank, by the variable's number. A parked buffer's owner is its list.
static LIST(Parked) ranks[MAX_CLUSTER_BLOCKS];

void emuForgetParked(void) {
    for (size_t rank = 0; rank < MAX_CLUSTER_BLOCKS; rank++)
        for (size_t i = 0; i < ranks[rank].count; i++)
            ranks[rank].items[i].inUse = false;
}

Buffer *emuParkedCopy(const SharedSpace *space, const Buffer *own, unsigned rank) {
    size_t number = sharedNumberOf(own->variable);
    while (ranks[rank].count <= number)
        APPEND(ranks[rank], (Parked){0});
    Parked *parked = &ranks[rank].items[number];
    if (!parked->buffer)
        parked->buffer = emuCreateBuffer((Buffer){.space = SPACE_SHARED, .bytes = own->capacity});
    Buffer *copy = parked->buffer;
    if (!copy)
        emuOutOfMemory();
    if (!parked->inUse) {
        copy->owner = &ranks[rank];
        emuNameAfter(copy, own->variable);
        copy->bytes = copy->usableBytes = own->bytes;
        copy->block = space->block;
        emuBlankShared(copy);
        memset(copy->written, 0, bitmapBytes(copy->bytes));
    }
    parked->inUse = true;
    return copy;
}

int emuRankOfParked(const Buffer *buffer) {
    size_t rank = ((uintptr_t)buffer->owner - (uintptr_t)ranks) / sizeof ranks[0];
    return rank < MAX_CLUSTER_BLOCKS ? (int)rank : -1;
}

static void moveContents(Buffer *to, Buffer *from) {
    memcpy((void *)to->base, (const void *)from->base, from->bytes);
    memcpy(to->written, from->written, bitmapBytes(from->bytes));
    struct Shadow *shadow = to->shadow;
    to->shadow = from->shadow;
    from->shadow = shadow;
}

void emuParkShared(SharedSpace *space, unsigned rank) {
    for (size_t i = 0; i < space->variables.count; i++) {
        Buffer *own = emuSharedInUse(space, i);
        if (!own)
            continue;
        if (own->block != space->block) // Its bits are an earlier block's.
            memset(own->written, 0, bitmapBytes(own->bytes));
        moveContents(emuParkedCopy(space, own, rank), own);
    }
}

void emuUnparkShared(SharedSpace *space, unsigned rank) {
    for (size_t other = 0; other < MAX_CLUSTER_BLOCKS; other++) {
        for (size_t i = 0; i < ranks[other].count; i++) {
            Buffer *copy = ranks[other].items[i].buffer;
            if (!ranks[other].items[i].inUse)
                continue;
            copy->block = space->block; // Or the checks would take its bits for stale.
            if (other != rank)
                continue;
            SharedVariable *own = &space->variables.items[i];
            own->block = own->buffer->block = space->block;
            moveContents(own->buffer, copy);
        }
    }
}
