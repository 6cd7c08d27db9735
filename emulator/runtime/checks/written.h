// Reads of memory that was never written. A read counts only if none of its bytes was, so that
// copying a struct with padding is fine.
#ifndef CUEMU_CHECKS_WRITTEN_H
#define CUEMU_CHECKS_WRITTEN_H

#include "memory/bits.h"
#include "memory/poison.h"
#include "model/access.h"

// Reports the read unless the memory turns out to hold something. `buffer` is null for the
// program's own memory, and the caller then explains the message that is returned, if any.
// `previous` is the reader's previous read.
struct Diagnostic *emuCheckBlankRead(const Buffer *buffer, const Access *access,
                                     AccessTrail previous);

// Carries what is written along with a copy that has just been made. Either buffer may be null.
// Returns whether it brought unwritten memory to the program's own.
bool emuTrackCopy(Buffer *to, uintptr_t toAddress, const Buffer *from, uintptr_t fromAddress,
                  size_t bytes);

ALWAYS_INLINE void markWritten(uint8_t *bitmap, size_t offset, size_t bytes) {
    if (bytes <= SHORT_RUN)
        setShortRun(bitmap, offset, bytes);
    else
        emuSetBits(bitmap, offset, bytes, true);
}

ALWAYS_INLINE bool anyWritten(const Buffer *buffer, size_t offset, size_t bytes) {
    if (bytes <= SHORT_RUN)
        return shortRun(buffer->written, offset, bytes) != 0;
    return emuFindBit(buffer->written, offset, offset + bytes, true) < offset + bytes;
}

ALWAYS_INLINE void checkWritten(Buffer *buffer, Access access, const AccessTrail *previous) {
    size_t offset = access.address - buffer->base;
    if (buffer->space == SPACE_SHARED && UNLIKELY(buffer->block != access.by->block->serial)) {
        buffer->block = access.by->block->serial;
        memset(buffer->written, 0, bitmapBytes(buffer->bytes));
    }
    if ((!access.writes || access.style == STYLE_ATOMIC) &&
        UNLIKELY(!anyWritten(buffer, offset, access.bytes)))
        emuCheckBlankRead(buffer, SPILLED(access), *previous);
    if (access.writes) {
        markWritten(buffer->written, offset, access.bytes);
        if (buffer->byKernel)
            markWritten(buffer->byKernel, offset, access.bytes);
    }
}

#endif
