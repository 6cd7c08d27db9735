// Most runs of equal bits are long, so these work a byte or a word at a time wherever they can.
#include "memory/bits.h"

static bool bitAt(const uint8_t *bitmap, size_t index) {
    return bitmap[index / 8] >> index % 8 & 1;
}

static void setBit(uint8_t *bitmap, size_t index, bool value) {
    bitmap[index / 8] =
        (uint8_t)((bitmap[index / 8] & ~(1u << index % 8)) | (unsigned)value << index % 8);
}

void emuSetBits(uint8_t *bitmap, size_t first, size_t count, bool value) {
    size_t end = first + count;
    while (first < end && first % 8)
        setBit(bitmap, first++, value);
    while (end > first && end % 8)
        setBit(bitmap, --end, value);
    memset(bitmap + first / 8, value ? 0xff : 0, (end - first) / 8);
}

size_t emuFindBit(const uint8_t *bitmap, size_t first, size_t end, bool value) {
    const uint64_t without = value ? 0 : UINT64_MAX;
    while (first < end) {
        if (first % 64 == 0 && memcmp(bitmap + first / 8, &without, sizeof without) == 0)
            first += 64;
        else if (bitAt(bitmap, first) == value)
            return first;
        else
            first++;
    }
    return end;
}

void emuCopyBits(uint8_t *to, size_t toFirst, const uint8_t *from, size_t fromFirst, size_t count) {
    for (size_t done = 0; done < count;) {
        bool value = bitAt(from, fromFirst + done);
        size_t runEnd = emuFindBit(from, fromFirst + done, fromFirst + count, !value) - fromFirst;
        emuSetBits(to, toFirst + done, runEnd - done, value);
        done = runEnd;
    }
}

size_t emuCountBits(const uint8_t *bitmap, size_t first, size_t count) {
    size_t total = 0;
    for (size_t end = first + count; (first = emuFindBit(bitmap, first, end, true)) < end;) {
        size_t runEnd = emuFindBit(bitmap, first, end, false);
        total += runEnd - first;
        first = runEnd;
    }
    return total;
}
