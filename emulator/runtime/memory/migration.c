// A page moves to whoever touches it. That changes no value, so it is followed only if a program or
// its user may ask for the count.
#include "memory/migration.h"

// A page's byte holds its owner (0 until it is first touched) and these flags.
enum {
    OWNER_MASK = 0x1f,
    READ_MOSTLY = 0x20,
    DUPLICATED = 0x40,   // A read-mostly page that others have a copy of.
    STAYS_ON_HOST = 0x80 // Devices reach it over the bus instead of moving it.
};

bool emuPagesMatter;

static uint8_t ownerCode(int processor) {
    return (uint8_t)(processor + 2);
}

static uint8_t *pageAt(Buffer *buffer, size_t offset) {
    if (!buffer->pages)
        buffer->pages = emuAllocate(buffer->bytes / MANAGED_PAGE_BYTES + 1);
    return &buffer->pages[offset / MANAGED_PAGE_BYTES];
}

static bool bring(uint8_t *page, int processor, bool writes) {
    uint8_t owner = *page & OWNER_MASK;
    bool moves = owner && owner != ownerCode(processor) && !(*page & DUPLICATED);
    if (owner && (*page & READ_MOSTLY) && !writes)
        *page |= moves ? DUPLICATED : 0;
    else
        *page = (*page & ~(OWNER_MASK | DUPLICATED)) | ownerCode(processor);
    return moves;
}

bool emuIsResident(Buffer *buffer, int processor) {
    if (buffer->space != SPACE_MANAGED || !emuPagesMatter)
        return true;
    for (size_t offset = 0; offset < buffer->bytes; offset += MANAGED_PAGE_BYTES)
        if ((*pageAt(buffer, offset) & (OWNER_MASK | DUPLICATED)) != ownerCode(processor))
            return false;
    return true;
}

size_t emuTouchPages(Buffer *buffer, size_t offset, size_t bytes, int processor, bool writes) {
    size_t moved = 0;
    for (uint8_t *page = pageAt(buffer, offset), *last = pageAt(buffer, offset + bytes - 1);
         page <= last; page++)
        if (!(*page & STAYS_ON_HOST) || (*page & OWNER_MASK) != ownerCode(ON_HOST))
            moved += bring(page, processor, writes);
    return moved;
}

size_t emuPrefetchPages(Buffer *buffer, size_t offset, size_t bytes, int processor) {
    size_t moved = 0;
    for (uint8_t *page = pageAt(buffer, offset), *last = pageAt(buffer, offset + bytes - 1);
         page <= last; page++)
        moved += bring(page, processor, false);
    return moved;
}

void emuAdvisePages(Buffer *buffer, size_t offset, size_t bytes, cudaMemoryAdvise advice,
                    int processor) {
    bool onHost = processor == ON_HOST;
    for (uint8_t *page = pageAt(buffer, offset), *last = pageAt(buffer, offset + bytes - 1);
         page <= last; page++) {
        if (advice == cudaMemAdviseSetReadMostly)
            *page |= READ_MOSTLY;
        else if (advice == cudaMemAdviseUnsetReadMostly)
            *page &= (uint8_t) ~(READ_MOSTLY | DUPLICATED);
        else if (advice ==
                 (onHost ? cudaMemAdviseSetPreferredLocation : cudaMemAdviseSetAccessedBy))
            *page |= STAYS_ON_HOST;
        else if (advice != cudaMemAdviseSetAccessedBy)
            *page &= (uint8_t)~STAYS_ON_HOST;
    }
}
