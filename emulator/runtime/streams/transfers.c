// Most of a large copy goes on the first touch of its destination, so the cores share that.
#include "streams/transfers.h"

#include "checks/bad_address.h"
#include "checks/history.h"
#include "checks/pitch.h"
#include "checks/written.h"
#include "counters/totals.h"
#include "memory/migration.h"
#include "support/cores.h"
#include "support/settings.h"

enum { PIECE_BYTES = 2 << 20 }; // A huge page.

void (*emuOnBlankCopy)(uintptr_t to, size_t bytes, const Buffer *from, size_t offset, Pc pc);

typedef struct {
    char *to;
    const char *from; // Null for a fill.
    size_t bytes;
    int value;
} Move;

static void movePiece(void *argument, size_t index) {
    const Move *move = argument;
    size_t at = index * PIECE_BYTES, bytes = MIN(PIECE_BYTES, move->bytes - at);
    if (move->from)
        memmove(move->to + at, move->from + at, bytes);
    else
        memset(move->to + at, move->value, bytes);
}

static void moveBytes(Move move) {
    if (move.from && move.to < move.from + move.bytes && move.from < move.to + move.bytes) {
        memmove(move.to, move.from, move.bytes);
        return;
    }
    // A size that is too large fails in the last piece, and only this thread can name the line.
    size_t wholePieces = move.bytes ? (move.bytes - 1) / PIECE_BYTES : 0;
    movePiece(&move, wholePieces);
    emuForEachOnCores(wholePieces, movePiece, &move);
}

static bool isOnDevice(const Buffer *buffer) {
    return buffer && !isPinned(buffer);
}

// Returns false if the buffer was freed after the operation was issued or captured.
static bool checkRow(Buffer *buffer, Access access) {
    if (!buffer)
        return true;
    if (!holds(buffer, access.address, access.bytes)) {
        emuReportOutside(buffer, &access);
        return false;
    }
    if (emuSettings.checks)
        emuCheckRange(buffer, &access);
    return true;
}

static void countCopy(const Buffer *to, const Buffer *from, uintptr_t source, size_t bytes,
                      bool firstRow) {
    if (isOnDevice(to) && !isOnDevice(from)) {
        emuCopies.toDevice += firstRow;
        emuCopies.bytesToDevice += bytes;
    } else if (isOnDevice(from) && !isOnDevice(to)) {
        emuCopies.toHost += firstRow;
        emuCopies.bytesToHost += bytes;
        if (from->byKernel)
            emuCopies.bytesFromKernels += emuCountBits(from->byKernel, source - from->base, bytes);
    }
}

static void transferRow(const Operation *operation, Buffer *to, Buffer *from, size_t row) {
    uintptr_t target = operation->to.address + row * operation->to.pitch;
    uintptr_t source = operation->from.address + row * operation->from.pitch;
    size_t bytes = operation->to.width;
    if (!checkRow(from, (Access){NULL, source, bytes, operation->pc, false, STYLE_PLAIN}) ||
        !checkRow(to, (Access){NULL, target, bytes, operation->pc, true, STYLE_PLAIN}))
        return;
    bool copies = operation->kind == OP_COPY;
    moveBytes(
        (Move){(char *)target, copies ? (const char *)source : NULL, bytes, operation->value});
    if (copies)
        countCopy(to, from, source, bytes, row == 0);
    if (emuSettings.checks && emuTrackCopy(to, target, from, source, bytes) && from)
        emuOnBlankCopy(target, bytes, from, source - from->base, operation->pc);
    if (to && to->space == SPACE_MANAGED &&
        emuPagesMatter) // Not a migration: the old contents are not needed.
        emuTouchPages(to, target - to->base, bytes, operation->device, true);
}

void emuRunTransfer(const Operation *operation) {
    Buffer *to = emuBufferAt(operation->to.address), *from = emuBufferAt(operation->from.address);
    if (operation->kind == OP_ALLOCATE) {
        if (to && to->isOfGraph && to->freed)
            emuRenewBuffer(to);
        if (to && !to->freed)
            emuNoteCopied(to);
        return;
    }
    if (operation->kind == OP_FREE) {
        if (to &&
            checkRow(to, (Access){NULL, to->base, to->bytes, operation->pc, true, STYLE_PLAIN}))
            emuFreeBuffer(to, operation->pc);
        return;
    }
    if (to)
        emuNoticeHostWrites(to);
    if (from)
        emuNoticeHostWrites(from);
    if (emuSettings.checks) {
        emuCheckPitchOf(operation, to, &operation->to);
        emuCheckPitchOf(operation, from, &operation->from);
    }
    for (size_t row = 0; row < operation->to.height; row++)
        transferRow(operation, to, from, row);
    emuNoteCopied(to);
    emuNoteCopied(from);
}
