// Few threads ever signal, so what they have released is kept in a hash table, not in each block.
#include "checks/handoffs.h"

#include "checks/shadow.h"

typedef struct {
    uintptr_t address;
    Stamp stamp;
    bool followsFence;
} Signal;

typedef struct {
    Epoch fencedAt;    // Its latest fence that other blocks can rely on.
    Epoch released;    // What any of its threads did before this is released.
    Signal signals[2]; // From its latest two places, the newest first.
} Sender;

// What one thread, or one warp, did before `epoch` is released.
typedef struct {
    uint64_t key;
    Epoch epoch;
} Release;

enum {
    FIRST_WARP_KEY = MAX_BLOCK_THREADS,
    KEYS_PER_BLOCK = 2 * MAX_BLOCK_THREADS,
    FIRST_SLOTS = 256
};

static LIST(Sender) senders; // By block.
static struct {
    Release *slots;
    size_t size, used;
} releases;

void emuForgetHandoffs(void) {
    senders.count = releases.size = releases.used = 0;
    free(releases.slots);
    releases.slots = NULL;
}

static Sender *senderOf(uint64_t block) {
    while (senders.count <= block)
        APPEND(senders, (Sender){0});
    return &senders.items[block];
}

static uint64_t keyOf(uint64_t block, unsigned who) {
    return block * KEYS_PER_BLOCK + who + 1;
}

static Release *slotOf(uint64_t key) {
    for (size_t slot = key * 0x9e3779b97f4a7c15u >> 32;; slot++) {
        Release *release = &releases.slots[slot & (releases.size - 1)];
        if (!release->key || release->key == key)
            return release;
    }
}

static void growReleases(void) {
    Release *old = releases.slots;
    size_t oldSize = releases.size;
    releases.size = oldSize ? 2 * oldSize : FIRST_SLOTS;
    releases.slots = emuAllocate(releases.size * sizeof(Release));
    for (size_t i = 0; i < oldSize; i++)
        if (old[i].key)
            *slotOf(old[i].key) = old[i];
    free(old);
}

static void release(const Block *block, unsigned who, Epoch before) {
    const Sender *sender = senderOf(block->index);
    before = MIN(before, sender->fencedAt);
    if (before <= sender->released)
        return;
    if (2 * releases.used >= releases.size)
        growReleases();
    Release *slot = slotOf(keyOf(block->index, who));
    releases.used += !slot->key;
    *slot = (Release){keyOf(block->index, who), MAX(slot->epoch, before)};
}

static bool isReleased(uint64_t block, Stamp stamp) {
    unsigned thread = threadOf(stamp);
    return epochOf(stamp) < senderOf(block)->released ||
           (releases.used &&
            (epochOf(stamp) < slotOf(keyOf(block, thread))->epoch ||
             epochOf(stamp) < slotOf(keyOf(block, FIRST_WARP_KEY + thread / WARP_SIZE))->epoch));
}

// All that comes before the running thread, as far as the block's latest fence.
static void releaseKnown(const Running *by) {
    const Block *block = by->block;
    const Warp *warp = by->warp;
    unsigned thread = threadNumber(by);
    Sender *sender = senderOf(block->index);
    sender->released = MAX(sender->released, MIN(block->barrierAt, sender->fencedAt));
    if (sender->released == sender->fencedAt)
        return;
    release(block, thread, emuOrder.epoch);
    release(block, FIRST_WARP_KEY + thread / WARP_SIZE, warp->allMetAt);
    for (unsigned i = 0; i < WARP_SIZE; i++)
        if (warp->metAt[thread % WARP_SIZE][i] > MAX(warp->allMetAt, sender->released))
            release(block, warp->firstThread + i, warp->metAt[thread % WARP_SIZE][i]);
    for (unsigned i = 0; block->groups && i < block->warpCount; i++)
        release(block, FIRST_WARP_KEY + i, block->warpsMetAt[thread / WARP_SIZE][i]);
}

void emuOrderFence(const Running *by, cuemuScope scope) {
    by->block->fencedAt = nextEpoch();
    if (scope == CUEMU_SCOPE_BLOCK)
        return;
    senderOf(by->block->index)->fencedAt = by->block->fencedAt;
    emuOrder.hasFenced = true;
}

void emuNoteSignal(const Access *signal) {
    const Running *by = signal->by;
    Sender *sender = senderOf(by->block->index);
    if (sender->fencedAt)
        releaseKnown(by);
    if (signal->style == STYLE_PLAIN)
        return;
    if (pcOf(sender->signals[0].stamp) != pcOf(stampOf(*signal))) {
        sender->signals[1] = sender->signals[0];
        nextEpoch(); // So that the stamps tell which came first.
    }
    sender->signals[0] = (Signal){signal->address, stampOf(*signal), sender->fencedAt != 0};
}

static Epoch latestFence(const Running *by, uint64_t block) {
    return block == by->block->index ? by->block->fencedAt : senderOf(block)->fencedAt;
}

bool emuHasFenced(const Running *by, uint64_t block) {
    return latestFence(by, block) != 0;
}

static Handoff missingRelease(const Sender *sender, Stamp write) {
    const Signal *signal = &sender->signals[pcOf(sender->signals[0].stamp) == pcOf(write)];
    bool fencedSince = epochOf(write) < sender->fencedAt;
    if (signal->address && threadOf(signal->stamp) != threadOf(write))
        return fencedSince || signal->followsFence ? HANDOFF_NO_BARRIER_BEFORE_SIGNAL
                                                   : HANDOFF_NO_FENCE;
    bool cameFirst = signal->followsFence && epochOf(signal->stamp) <= epochOf(write);
    return fencedSince || cameFirst ? HANDOFF_SIGNAL_TOO_EARLY : HANDOFF_NO_FENCE;
}

Handoff emuHandoffOf(const Running *by, Stamp earlier) {
    Epoch epoch = epochOf(earlier);
    uint64_t block = emuBlockOf(by, earlier);
    if (epoch >= by->block->acquiredAt)
        return HANDOFF_NO_FLAG;
    if (block == by->block->index)
        return epoch < by->block->fencedAt ? HANDOFF_WHOLE : HANDOFF_NO_FENCE;
    if (!isReleased(block, earlier))
        return missingRelease(senderOf(block), earlier);
    bool knows = epoch < by->warp->acquiredAt[threadNumber(by) % WARP_SIZE] ||
                 epoch < by->block->allAcquiredAt;
    return knows ? HANDOFF_WHOLE : HANDOFF_NO_BARRIER_AFTER_FLAG;
}

// The latest read of the flag, if the reader's block made it at another place; else 0.
static Stamp blocksReadOf(uintptr_t flag, const Access *read) {
    const Buffer *buffer = mappedBufferAt(flag);
    const Shadow *shadow = buffer && holds(buffer, flag, 1) ? buffer->shadow : NULL;
    if (!shadow || !shadow->reads.stamps)
        return 0;
    Stamp latest = shadow->reads.stamps[(flag - buffer->base) >> shadow->unitShift];
    bool isOwn = epochOf(latest) >= emuOrder.launchedAt && styleOf(latest) != STYLE_PLAIN &&
                 emuBlockOf(read->by, latest) == read->by->block->index;
    return isOwn && pcOf(latest) != pcOf(stampOf(*read)) ? latest : 0;
}

Flag emuFlagReliedOn(const Access *read, Stamp write) {
    const Sender *sender = senderOf(emuBlockOf(read->by, write));
    for (const Signal *signal = sender->signals; signal < sender->signals + 2; signal++) {
        // One that came first, with no fence, only drew a ticket.
        bool announces = epochOf(signal->stamp) > epochOf(write) ||
                         (signal->followsFence && threadOf(signal->stamp) != threadOf(write));
        Pc setAt = pcOf(signal->stamp);
        Stamp look = blocksReadOf(signal->address, read);
        if (!announces || !look || setAt == pcOf(write) || signal->address == read->address)
            continue;
        bool waits =
            styleOf(look) == STYLE_VOLATILE || (*emuIsPeek(pcOf(look)) && pcOf(look) != setAt);
        return (Flag){setAt, !waits};
    }
    return (Flag){0};
}
