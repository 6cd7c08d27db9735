// A request has at most 64 sectors or words, so each is counted by a plain search.
#include "counters/requests.h"

// A set of at most two values for each lane.
typedef struct {
    uintptr_t values[2 * WARP_SIZE];
    unsigned count;
    uintptr_t largest;
} SmallSet;

// Returns whether the value is new. Rising values, the usual case, need no search.
static bool insert(SmallSet *set, uintptr_t value) {
    if (set->count && value <= set->largest) {
        for (unsigned i = set->count; i-- > 0;)
            if (set->values[i] == value)
                return false;
    } else {
        set->largest = value;
    }
    set->values[set->count++] = value;
    return true;
}

unsigned emuSectors(const Request *request, Lanes lanes) {
    SmallSet sectors;
    sectors.count = 0;
    FOR_EACH_LANE(lane, lanes) {
        insert(&sectors, request->addresses[lane] / SECTOR_BYTES);
        insert(&sectors, (request->addresses[lane] + request->bytes - 1) / SECTOR_BYTES);
    }
    return sectors.count;
}

// Wide accesses are aligned, so two of them share all their banks or none: the first word tells.
static unsigned extraPasses(const Request *request, Lanes lanes) {
    SmallSet words;
    words.count = 0;
    uint8_t wordsInBank[BANKS] = {0};
    unsigned passes = 1;
    FOR_EACH_LANE(lane, lanes) {
        uintptr_t word = request->addresses[lane] / BANK_BYTES;
        wordsInBank[word % BANKS] += insert(&words, word);
        passes = MAX(passes, wordsInBank[word % BANKS]);
    }
    return passes - 1;
}

static bool partnersAgree(const Request *request, Lanes lanes, unsigned distance) {
    FOR_EACH_LANE(lane, lanes)
    if (lanes & laneBit(lane ^ distance) &&
        request->addresses[lane] != request->addresses[lane ^ distance])
        return false;
    return true;
}

unsigned emuBankConflicts(const Request *request, Lanes lanes) {
    // One pass carries 128 bytes, so 8-byte accesses are served half a warp at a time and 16-byte
    // ones a quarter. Twice as many lanes fit if they ask for the same address in pairs.
    unsigned lanesPerPass = request->bytes > 8 ? 8 : request->bytes > 4 ? 16 : WARP_SIZE;
    if (lanesPerPass < WARP_SIZE &&
        (partnersAgree(request, lanes, 1) || partnersAgree(request, lanes, 2)))
        lanesPerPass *= 2;
    unsigned conflicts = 0;
    for (unsigned first = 0; first < WARP_SIZE; first += lanesPerPass)
        conflicts +=
            extraPasses(request, lanes & UINT32_MAX >> (WARP_SIZE - lanesPerPass) << first);
    return conflicts;
}
