// Every malloc of the program passes here, so this is a cache of fixed size that may forget.
#include "host/sizes.h"

#include <stdatomic.h>

// One word an entry, so that host threads need no lock. A newer allocation may evict an older one.
// An entry holds the size, and the bits of the address that its slot does not already tell.
enum { ALIGNMENT_BITS = 4, SLOT_BITS = 14, TAG_BITS = 30 };

static _Atomic uint64_t entries[1 << SLOT_BITS];

static uint64_t tagOf(const void *pointer) {
    return (uintptr_t)pointer >> (ALIGNMENT_BITS + SLOT_BITS) & ((1 << TAG_BITS) - 1);
}

static _Atomic uint64_t *entryOf(const void *pointer) {
    return &entries[((uintptr_t)pointer >> ALIGNMENT_BITS ^ tagOf(pointer)) % COUNT_OF(entries)];
}

void emuNoteHostAllocation(const void *pointer, size_t bytes) {
    uint64_t entry = bytes >> (64 - TAG_BITS) ? 0 : bytes << TAG_BITS | tagOf(pointer);
    atomic_store_explicit(entryOf(pointer), entry, memory_order_relaxed);
}

size_t emuHostAllocationBytes(const void *pointer) {
    uint64_t entry = atomic_load_explicit(entryOf(pointer), memory_order_relaxed);
    bool known = entry && (uintptr_t)pointer % (1 << ALIGNMENT_BITS) == 0 &&
                 entry % (1 << TAG_BITS) == tagOf(pointer);
    return known ? entry >> TAG_BITS : SIZE_MAX;
}

void emuNoteHostFree(const void *pointer) {
    if (emuHostAllocationBytes(pointer) != SIZE_MAX)
        atomic_store_explicit(entryOf(pointer), 0, memory_order_relaxed);
}

// A copy has two sides.
static THREAD_LOCAL struct {
    uintptr_t address;
    size_t bytes;
} objects[2];

void cuemuNoteObjectSize(uintptr_t address, size_t bytes) {
    objects[1] = objects[0];
    objects[0].address = address;
    objects[0].bytes = bytes;
}

size_t emuHostObjectBytes(uintptr_t address) {
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        if (objects[i].address == address)
            return objects[i].bytes;
    return SIZE_MAX;
}

void emuForgetHostObjects(void) {
    objects[0].address = objects[1].address = 0;
}
