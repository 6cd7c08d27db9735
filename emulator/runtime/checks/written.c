// Code that the hooks do not see may have written too, so the contents have the last word.
#include "checks/written.h"

#include "checks/ordering.h"
#include "checks/pitch.h"
#include "checks/shadow.h"
#include "checks/undefined.h"
#include "report/observer.h"
#include "report/phrases.h"

enum { WORD = sizeof(uint32_t) };

// Whether unwritten memory still holds what it was created with.
static bool looksBlank(const Buffer *buffer, uintptr_t address, size_t bytes) {
    if (!buffer || hostCanAccess(buffer))
        return emuIsPoisoned(address, bytes);
    for (size_t i = 0; buffer->space != SPACE_SHARED && i < bytes; i++)
        if (((const char *)address)[i])
            return false;
    return true;
}

// clang copies a struct in pieces, padding included, all at one line and column.
static bool continuesStructCopy(const Access *access, AccessTrail previous) {
    if (access->pc == previous.pc || access->address != previous.end)
        return false;
    Location here = emuLocate(access->pc), before = emuLocate(previous.pc);
    return here.column && here.column == before.column && emuSameLine(here, before);
}

static const char *blankReadHint(const Buffer *buffer, size_t offset, const Running *by) {
    if (by && buffer->space == SPACE_SHARED && by->block->passedBarrier &&
        anyWritten(buffer, 0, buffer->bytes))
        return "other elements were written, but not this one. A thread with nothing to load must "
               "still store a value that does no harm, as in `s[t] = i < n ? a[i] : 0`. If there "
               "are more "
               "elements than threads, as with a halo or bins, fill them in a loop.";
    if (buffer->space == SPACE_SHARED)
        return "shared memory starts each block with no values. Write it, then __syncthreads(), "
               "then read it.";
    size_t written = emuFindBit(buffer->written, 0, buffer->bytes, false);
    if (written > 0 && emuFindBit(buffer->written, written, buffer->bytes, true) < buffer->bytes)
        return "other elements were written, but not this one. Check the index of the kernel, or "
               "the copies, that filled it.";
    if (written > 0 && written <= offset)
        return emuPhrase("only the first %zu of its %zu bytes were written. Check the size of the "
                         "copy, or the grid, that filled it.",
                         written, buffer->bytes);
    return "allocating memory does not clear it. Fill it first, with cudaMemcpy, cudaMemset or a "
           "kernel.";
}

// With the checks on, only an asynchronous copy that has yet to land poisons shared memory.
static bool awaitsCopy(const Buffer *buffer, const Access *access) {
    return buffer && buffer->space == SPACE_SHARED && buffer->shadow &&
           buffer->shadow->writes.stamps && emuIsPoisoned(access->address, access->bytes);
}

static void describeEarlyRead(Diagnostic *diagnostic, const Buffer *buffer, const Access *access) {
    const Shadow *shadow = buffer->shadow;
    Stamp copy = shadow->writes.stamps[(access->address - buffer->base) >> shadow->unitShift];
    emuAppend(&diagnostic->title, "read before an asynchronous copy was waited for %s",
              emuInThread(access->by));
    emuAppend(&diagnostic->detail, "%s\n%s started the copy at %s",
              emuElementInFull(buffer, access), emuThreadName(access->by, threadOf(copy)),
              emuPlace(emuLocate(pcOf(copy))));
    emuAppend(&diagnostic->hint,
              "commit the copy and wait for it (cp.async.wait_group, __pipeline_wait_prior or "
              "cg::wait). If another thread started it, __syncthreads() must follow that wait.");
}

static unsigned returnedAtOnce(const Running *by) {
    unsigned returned = 0;
    for (unsigned i = 0; i < by->block->warpCount; i++)
        returned += countLanes(by->block->warps[i].returnedAtOnce);
    return returned;
}

static void blameReturn(Diagnostic *diagnostic, const Buffer *buffer, const Block *block,
                        unsigned returned) {
    emuAppend(&diagnostic->detail,
              "\nit was never written, and %u thread%s of the block returned at %s", returned,
              plural(returned), emuPlace(emuLocate(block->returnedAt)));
    emuAppend(&diagnostic->hint,
              "keep every thread until the last __syncthreads(). Let each store its element of %s, "
              "or 0 if that lies outside the data, and guard only the final write.",
              emuBufferName(buffer));
}

static void warnOfUnusedRead(const Buffer *buffer, const Access *access) {
    Diagnostic *diagnostic = emuWarn(access->by, KIND_UNUSED_READ, access->pc);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "harmless read of memory that was never written %s",
              emuInThread(access->by));
    emuAppend(&diagnostic->detail, "%s\nthe launch gave the same results with other values there",
              emuElementInFull(buffer, access));
    emuAppend(&diagnostic->hint, "load it only if it was written, as in `i < n ? p[i] : 0`.");
}

Diagnostic *emuCheckBlankRead(const Buffer *buffer, const Access *access, AccessTrail previous) {
    if (!looksBlank(buffer, access->address, access->bytes) ||
        continuesStructCopy(access, previous))
        return NULL;
    if (access->by && emuTrials.dropped & FROM_UNWRITTEN) {
        warnOfUnusedRead(buffer, access);
        return NULL;
    }
    if (buffer)
        observeMistake(KIND_UNINITIALIZED_READ, buffer, access);
    Diagnostic *diagnostic = emuDiagnose(access->by, KIND_UNINITIALIZED_READ, access->pc, 0, 0);
    if (!diagnostic)
        return NULL;
    diagnostic->about = buffer;
    if (awaitsCopy(buffer, access)) {
        describeEarlyRead(diagnostic, buffer, access);
        return diagnostic;
    }
    size_t offset = buffer ? access->address - buffer->base : 0;
    unsigned returned =
        access->by && buffer && buffer->space == SPACE_SHARED ? returnedAtOnce(access->by) : 0;
    emuAppend(&diagnostic->title, "read of %s %s",
              returned ? "shared memory that threads returned without loading"
              : buffer && isPadding(buffer, offset) ? "the padding of a pitched buffer"
                                                    : "memory that was never written",
              emuInThread(access->by));
    if (!buffer)
        return diagnostic;
    emuAppend(&diagnostic->detail, "%s", emuElementInFull(buffer, access));
    if (returned)
        blameReturn(diagnostic, buffer, access->by->block, returned);
    else if (!emuBlamePitchForBlank(diagnostic, buffer, offset))
        emuAppend(&diagnostic->hint, "%s", blankReadHint(buffer, offset, access->by));
    return diagnostic;
}

// Returns whether any word was poisoned.
static bool poisonUnwritten(uintptr_t toAddress, const Buffer *from, size_t offset, size_t bytes) {
    bool any = false;
    for (size_t at = offset, end = offset + bytes;
         (at = emuFindBit(from->written, at, end, false)) < end;) {
        size_t runEnd = emuFindBit(from->written, at, end, true);
        size_t skipped = (WORD - (toAddress + at - offset) % WORD) % WORD;
        for (at += skipped; at + WORD <= runEnd; at += WORD) {
            if (looksBlank(from, from->base + at, WORD)) {
                emuPoison(toAddress + at - offset, WORD);
                any = true;
            }
        }
        at = runEnd;
    }
    return any;
}

static void carryBits(uint8_t *to, size_t toOffset, const uint8_t *from, size_t fromOffset,
                      size_t bytes, bool otherwise) {
    if (to && from)
        emuCopyBits(to, toOffset, from, fromOffset, bytes);
    else if (to)
        emuSetBits(to, toOffset, bytes, otherwise);
}

bool emuTrackCopy(Buffer *to, uintptr_t toAddress, const Buffer *from, uintptr_t fromAddress,
                  size_t bytes) {
    size_t fromOffset = from ? fromAddress - from->base : 0;
    bool blank =
        from && (!to || hostCanAccess(to)) && poisonUnwritten(toAddress, from, fromOffset, bytes);
    if (!to)
        return blank;
    if (from && fromOffset + bytes > from->writtenBelow)
        to->writtenBelow = MIN(to->writtenBelow, toAddress - to->base);
    carryBits(to->written, toAddress - to->base, from ? from->written : NULL, fromOffset, bytes,
              true);
    carryBits(to->byKernel, toAddress - to->base, from ? from->byKernel : NULL, fromOffset, bytes,
              false);
    return false;
}
