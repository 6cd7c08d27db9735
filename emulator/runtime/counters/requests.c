// A request has at most 64 sectors or words, so each is counted by a plain search.
#include "counters/requests.h"

// Returns whether the value is new. Rising values, the usual case, need no search.
static bool insert(Pieces *set, uintptr_t value) {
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

void emuFindPieces(Pieces *pieces, const Request *request, Lanes lanes, size_t bytes) {
    int shift = __builtin_ctzl(bytes);
    pieces->count = 0;
    FOR_EACH_LANE(lane, lanes) {
        uintptr_t first = request->addresses[lane] >> shift,
                  last = (request->addresses[lane] + request->bytes - 1) >> shift;
        insert(pieces, first);
        if (last != first)
            insert(pieces, last);
    }
}

Lanes emuLanesWithin(const Request *request, Lanes lanes, uintptr_t address, size_t bytes) {
    Lanes within = 0;
    FOR_EACH_LANE(lane, lanes)
    within |= (Lanes)((request->addresses[lane] ^ address) < bytes) << lane;
    return within;
}

unsigned emuMostOnOneAddress(const Request *request, Lanes lanes) {
    unsigned most = 0;
    for (Lanes left = lanes, same; left; left &= ~same) {
        same = emuLanesWithin(request, left, request->addresses[firstLane(left)], 1);
        most = MAX(most, countLanes(same));
    }
    return most;
}

unsigned emuSectors(const Request *request, Lanes lanes) {
    Pieces sectors;
    emuFindPieces(&sectors, request, lanes, SECTOR_BYTES);
    return sectors.count;
}

// Wide accesses are aligned, so two of them share all their banks or none: the first word tells.
static unsigned extraPasses(const Request *request, Lanes lanes) {
    Pieces words;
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

// One pass carries 128 bytes, so 8-byte accesses are served half a warp at a time and 16-byte ones
// a quarter. Twice as many lanes fit if they ask for the same address in pairs.
static unsigned lanesPerPass(const Request *request, Lanes lanes) {
    unsigned fit = request->bytes > 8 ? 8 : request->bytes > 4 ? 16 : WARP_SIZE;
    bool paired =
        fit < WARP_SIZE && (partnersAgree(request, lanes, 1) || partnersAgree(request, lanes, 2));
    return paired ? 2 * fit : fit;
}

unsigned emuLeastPasses(const Request *request, Lanes lanes) {
    return WARP_SIZE / lanesPerPass(request, lanes);
}

unsigned emuBankConflicts(const Request *request, Lanes lanes) {
    unsigned conflicts = 0, fit = lanesPerPass(request, lanes);
    for (unsigned first = 0; first < WARP_SIZE; first += fit)
        conflicts += extraPasses(request, lanes & UINT32_MAX >> (WARP_SIZE - fit) << first);
    return conflicts;
}
