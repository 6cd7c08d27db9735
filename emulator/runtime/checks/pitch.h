// Code that ignores a buffer's pitch shows only as a read of something unwritten, often much later.
// Using the padding is allowed, so these notes raise no alarm alone: they give the symptom its
// cause.
#ifndef CUEMU_CHECKS_PITCH_H
#define CUEMU_CHECKS_PITCH_H

#include "memory/buffer.h"
#include "model/access.h"
#include "model/operation.h"
#include "report/diagnostic.h"

static inline bool isPadding(const Buffer *buffer, size_t offset) {
    return buffer->pitched.pitch && offset % buffer->pitched.pitch >= buffer->pitched.width;
}

// The screen leaves this store to the exact checks, which note its line.
static inline bool isFirstPaddingStore(const Buffer *buffer, const Access *store) {
    return isPadding(buffer, store->address - buffer->base) && !buffer->pitched.paddingStoredAt;
}

// How far stores may run on from the offset before the screen has to look again.
static inline size_t endOfWatchedRow(const Buffer *buffer, size_t offset) {
    const Pitched *rows = &buffer->pitched;
    if (!rows->pitch || rows->paddingStoredAt)
        return buffer->bytes;
    return offset / rows->pitch * rows->pitch + rows->width;
}

void emuNotePitchedStore(Buffer *buffer, const Access *store);

// For each side of a copy or a fill. The buffer may be null.
void emuCheckPitchOf(const Operation *operation, Buffer *buffer, const Region *region);

// These add what they know to a message, and return whether they gave a hint.
bool emuBlamePitchForBlank(Diagnostic *diagnostic, const Buffer *buffer, size_t offset);
bool emuBlamePitchForOverrun(Diagnostic *diagnostic, const Buffer *buffer, const Access *access);
bool emuBlamePitchForMisalignment(Diagnostic *diagnostic, const Buffer *buffer);

#endif
