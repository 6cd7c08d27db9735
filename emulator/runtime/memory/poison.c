// Setting a bit for each of the host's stores would make its loops over managed memory slow. The
// poison tells afterwards which words it wrote.
#include "memory/poison.h"

#include "memory/bits.h"

enum { WORD = sizeof(uint32_t) };

void emuPoison(uintptr_t address, size_t bytes) {
    for (uintptr_t word = roundUp(address, WORD); word + WORD <= address + bytes; word += WORD)
        *(uint32_t *)word = POISON;
}

bool emuIsPoisoned(uintptr_t address, size_t bytes) {
    for (uintptr_t word = address / WORD * WORD; word < address + bytes; word += WORD)
        if (*(const uint32_t *)word != POISON)
            return false;
    return true;
}

void emuNoticeHostWrites(Buffer *buffer) {
    if (!buffer->hostWroteUnseen)
        return;
    size_t end = buffer->bytes / WORD * WORD;
    for (size_t at = buffer->writtenBelow;
         (at = emuFindBit(buffer->written, at, end, false) / WORD * WORD) < end;) {
        size_t first = at;
        while (at < end && !emuIsPoisoned(buffer->base + at, WORD))
            at += WORD;
        emuSetBits(buffer->written, first, at - first, true);
        while (at < end && emuIsPoisoned(buffer->base + at, WORD))
            at += WORD;
    }
    buffer->hostWroteUnseen = false;
}

size_t emuWrittenPrefix(Buffer *buffer) {
    size_t end = emuFindBit(buffer->written, buffer->writtenBelow, buffer->bytes, false);
    if (buffer->hostWroteUnseen) {
        size_t first = end;
        while (end + WORD <= buffer->bytes && !emuIsPoisoned(buffer->base + end, WORD))
            end += WORD;
        emuSetBits(buffer->written, first, end - first, true);
    }
    return buffer->writtenBelow = end;
}
