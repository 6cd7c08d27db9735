// Unwritten device memory holds zeros, and the other checks count on that, so a trial puts them
// back.
#include "checks/undefined.h"

// So many reads are a buffer that was forgotten, not the edge of one.
enum { MOST_FILLED = 1 << 16 };

Trials emuTrials;

static unsigned char byteOf(uint32_t fill, uintptr_t address) {
    return (unsigned char)(fill >> address % sizeof fill * 8);
}

bool emuFillUnwritten(Undefined *undefined, const Buffer *buffer, Range read) {
    unsigned char *bytes = (unsigned char *)read.begin;
    if (buffer->space != SPACE_SHARED) {
        if (buffer->space != SPACE_DEVICE || undefined->filled.count == MOST_FILLED)
            return false;
        for (size_t i = 0; i < read.bytes; i++) // Code that the hooks do not see may have written.
            if (bytes[i] && bytes[i] != byteOf(undefined->fill, read.begin + i))
                return false;
        APPEND(undefined->filled, read);
    }
    for (size_t i = 0; i < read.bytes; i++)
        bytes[i] = byteOf(undefined->fill, read.begin + i);
    undefined->met |= FROM_UNWRITTEN;
    return true;
}

void emuEndTrial(Undefined *undefined) {
    while (undefined->filled.count) {
        Range read = undefined->filled.items[--undefined->filled.count];
        memset((void *)read.begin, 0, read.bytes);
    }
    undefined->met = 0;
}
