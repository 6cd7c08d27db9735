// The middle of Thrust's and CUB's sorts of numbers: a counting sort by each byte, lowest first.
// Should its kernel run again, it finds the items sorted, and leaves them so.
#include "cuemu/library_calls.h"
#include "support/base.h"

void cuemuSortByDigits(cuemuSortItem *items, size_t count) {
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= items[i].digits ^ items[0].digits;
    cuemuSortItem *copy = emuAllocate(count * sizeof *copy);
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(varying >> shift & 0xff))
            continue;
        size_t starts[256 + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            copy[i] = items[i];
            starts[(copy[i].digits >> shift & 0xff) + 1]++;
        }
        for (int byte = 0; byte < 256; byte++)
            starts[byte + 1] += starts[byte];
        for (size_t i = 0; i < count; i++)
            items[starts[copy[i].digits >> shift & 0xff]++] = copy[i];
    }
    free(copy);
}
