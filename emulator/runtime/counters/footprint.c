// A hash table with open addressing, and a bit for each sector.
#include "counters/footprint.h"

enum { SECTORS_PER_STRETCH = 64, FIRST_CAPACITY = 64 };

typedef struct Stretch {
    uintptr_t key; // 0 if the place is free.
    uint64_t read, written;
    uint64_t block, readByBlock, writtenByBlock;
} Stretch;

static Stretch *placeOf(const Footprint *footprint, uintptr_t key) {
    for (size_t at = key * 0x9e3779b97f4a7c15u >> 32;; at++) {
        Stretch *stretch = &footprint->table[at & (footprint->capacity - 1)];
        if (!stretch->key || stretch->key == key)
            return stretch;
    }
}

static void grow(Footprint *footprint) {
    Footprint old = *footprint;
    footprint->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
    footprint->table = emuAllocate(footprint->capacity * sizeof(Stretch));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.table[i].key)
            *placeOf(footprint, old.table[i].key) = old.table[i];
    free(old.table);
}

static Stretch *findOrAdd(Footprint *footprint, uintptr_t key) {
    if (2 * footprint->count >= footprint->capacity)
        grow(footprint);
    Stretch *stretch = placeOf(footprint, key);
    footprint->count += !stretch->key;
    stretch->key = key;
    return stretch;
}

bool emuTouchSector(Footprint *footprint, uint64_t block, uintptr_t sector, bool writes) {
    Stretch *stretch = findOrAdd(footprint, sector / SECTORS_PER_STRETCH + 1);
    if (stretch->block != block)
        *stretch = (Stretch){stretch->key, stretch->read, stretch->written, block, 0, 0};
    uint64_t bit = (uint64_t)1 << sector % SECTORS_PER_STRETCH;
    if (bit & (stretch->writtenByBlock | (writes ? 0 : stretch->readByBlock)))
        return false;
    *(writes ? &stretch->writtenByBlock : &stretch->readByBlock) |= bit;
    *(writes ? &stretch->written : &stretch->read) |= bit;
    return true;
}

void emuMergeFootprint(Footprint *into, Footprint *from) {
    if (!into->table) {
        *into = *from;
        *from = (Footprint){0};
    }
    for (size_t i = 0; i < from->capacity; i++) {
        if (!from->table[i].key)
            continue;
        Stretch *stretch = findOrAdd(into, from->table[i].key);
        stretch->read |= from->table[i].read;
        stretch->written |= from->table[i].written;
    }
    emuClearFootprint(from);
}

Sectors emuSectorsIn(const Footprint *footprint) {
    Sectors sectors = {0};
    for (size_t i = 0; i < footprint->capacity; i++) {
        sectors.read += (unsigned)__builtin_popcountll(footprint->table[i].read);
        sectors.written += (unsigned)__builtin_popcountll(footprint->table[i].written);
    }
    return sectors;
}

void emuClearFootprint(Footprint *footprint) {
    free(footprint->table);
    *footprint = (Footprint){0};
}
