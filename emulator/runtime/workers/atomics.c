// No atomic needs a lock. Shared memory is one worker's, and global memory is changed only by the
// worker whose turn it is. A worker that runs ahead puts its atomics off if nobody can tell:
// integer ones are joined into one for each address, and float ones keep their order.
#include "checks/bad_address.h"
#include "workers/access.h"
#include "workers/turns.h"
#include "workers/watchdog.h"

enum { MOST_PUT_OFF = UINT16_MAX };

static bool isPassedOnce(const Buffer *buffer) {
    const Launch *launch = emuWorker.running.launch;
    const uintptr_t *words = launch->closure;
    unsigned times = 0;
    for (size_t i = 0; i < launch->closureBytes / sizeof *words; i++)
        times += holds(buffer, words[i], 0);
    return times == 1;
}

// Whether the kernel is known to use this global memory through atomics alone.
static bool admit(const Buffer *buffer, uintptr_t address, unsigned manner) {
    if (emuWorker.mode == MODE_SCREENED) { // Or it would have abandoned the launch.
        if (!emuWorker.counting)
            emuWorker.openForAtomics = emuScreenedForAtomics(buffer, address);
        return true;
    }
    if (emuWorker.mode == MODE_EXACT || emuWorker.counting || !(manner & CUEMU_ATOMIC_SOLE_USE) ||
        !isPassedOnce(buffer))
        return false;
    emuWorker.openForAtomics = (Range){buffer->base, buffer->bytes};
    return true;
}

static NOINLINE void append(Chunk *chunk, uint16_t *recent, Atomic atomic) {
    recent[0] = recent[atomic.bytes / sizeof(uint64_t)] = (uint16_t)chunk->atomics.count;
    APPEND(chunk->atomics, atomic);
    if (chunk->atomics.count == MOST_PUT_OFF)
        emuTakeTurn();
}

ALWAYS_INLINE void putOff(Atomic atomic, unsigned manner) {
    Chunk *chunk = emuWorker.chunk;
    uint16_t *recent =
        &chunk->recent[(uintptr_t)atomic.address / sizeof(uint32_t) % RECENT_ATOMICS];
    Atomic *latest = *recent < chunk->atomics.count ? &chunk->atomics.items[*recent] : NULL;
    if (manner & CUEMU_ATOMIC_JOINS && latest && latest->address == atomic.address &&
        latest->step == atomic.step && recent[atomic.bytes / sizeof(uint64_t)] == *recent)
        latest->value = atomic.step(latest->value, atomic.value, 0);
    else
        append(chunk, recent, atomic);
}

static void admitShared(const Buffer *buffer) {
    bool screened = emuWorker.mode == MODE_SCREENED;
    if (emuWorker.mode == MODE_EXACT || emuWorker.counting ||
        (screened && (!currentWatch(buffer, emuWorker.screen.attempt) ||
                      buffer->watch->unitShift != WORD_SHIFT)))
        return;
    emuWorker.sharedForAtomics = (Range){buffer->base, buffer->bytes};
    emuWorker.cellsForAtomics = screened ? buffer->watch->cells : NULL;
}

ALWAYS_INLINE uint64_t applyNow(Atomic atomic, uint64_t compare, unsigned manner, Pc pc) {
    uint64_t old = applyAtomic(atomic, compare);
    if (manner & CUEMU_ATOMIC_UNUSED)
        return old;
    if (loadBits(atomic.address, atomic.bytes) == old)
        emuNotePoll((uintptr_t)atomic.address, pc);
    else
        emuWorker.watchdog.signalled = true;
    return old;
}

static NOINLINE uint64_t checkAndApply(void *address, uint64_t value, uint64_t compare,
                                       cuemuAtomicStep step, unsigned manner, Pc pc) {
    requireKernel("device atomics");
    Atomic atomic = {address, value, step, manner & CUEMU_ATOMIC_BYTES};
    Access access = {&emuWorker.running, (uintptr_t)address, atomic.bytes, pc, true, STYLE_ATOMIC};
    if (UNLIKELY(access.address & (atomic.bytes - 1)))
        emuFaultOnAlignment(&access, atomic.bytes);
    if (emuWorker.mode == MODE_EXACT && manner & CUEMU_ATOMIC_CONDITIONAL)
        emuExcusePeek(&access);
    const Buffer *buffer = mappedBufferAt(access.address);
    if (manner & CUEMU_ATOMIC_IN_BLOCK && emuSettings.checks && buffer &&
        buffer->space != SPACE_SHARED)
        emuCheckBlockScope(buffer, &access);
    deviceAccess(access, NULL);

    if (!buffer || buffer->owner != &emuWorker.shared) {
        bool isAlone = buffer && holds(buffer, access.address, access.bytes) &&
                       admit(buffer, access.address, manner);
        if (isAlone && manner & CUEMU_ATOMIC_UNUSED && !emuWorker.hasTurn) {
            putOff(atomic, manner);
            return 0;
        }
        emuTakeTurn();
    } else {
        admitShared(buffer);
    }
    return applyNow(atomic, compare, manner, pc);
}

ALWAYS_INLINE bool liesIn(Range range, Atomic atomic) {
    size_t offset = (uintptr_t)atomic.address - range.begin;
    return offset < startsWithin(range, atomic.bytes) && !(offset & (atomic.bytes - 1));
}

ALWAYS_INLINE bool isSettledInShared(Atomic atomic) {
    Cell *cells = emuWorker.cellsForAtomics;
    size_t word = ((uintptr_t)atomic.address - emuWorker.sharedForAtomics.begin) >> WORD_SHIFT;
    return atomic.bytes == sizeof(uint32_t) && liesIn(emuWorker.sharedForAtomics, atomic) &&
           (!cells ||
            updateCell(&emuWorker.screen.ticks, &cells[word], threadNumber(&emuWorker.running)));
}

uint64_t cuemuAtomic(void *address, uint64_t value, uint64_t compare, cuemuAtomicStep step,
                     unsigned manner) {
    Atomic atomic = {address, value, step, manner & CUEMU_ATOMIC_BYTES};
    if ((manner & (CUEMU_ATOMIC_UNUSED | CUEMU_ATOMIC_IN_BLOCK)) == CUEMU_ATOMIC_UNUSED &&
        liesIn(emuWorker.openForAtomics, atomic)) {
        if (emuWorker.hasTurn)
            return applyAtomic(atomic, 0);
        putOff(atomic, manner);
        return 0;
    }
    if (isSettledInShared(atomic))
        return applyNow(atomic, compare, manner, CALLER());
    return checkAndApply(address, value, compare, step, manner, CALLER());
}

void cuemuFence(cuemuScope scope) {
    if (emuWorker.mode == MODE_EXACT)
        emuOrderFence(&emuWorker.running, scope);
}
