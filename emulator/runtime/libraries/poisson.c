// Walker's alias method. The range from 0 to 1 is cut into equal cells, one for each count that is
// possible in double. An unlikely count keeps a part of its cell, and leaves the rest to a likely
// one. Which one that is decides the numbers, so the cells are paired in cuRAND's order.
#include "libraries/poisson.h"

#include "support/base.h"

#include <math.h>

typedef struct {
    double chance; // Of its own count, less what that has been given in other cells.
    size_t alias;
    bool isShared;
} Cell;

static double chanceOf(size_t events, double mean) {
    int sign;
    return exp((double)events * log(mean) - mean - lgamma_r((double)events + 1, &sign));
}

// Goes round and round the cells, and fills each short one from the last that has enough.
static void pairCells(Cell *cells, size_t count) {
    double width = 1.0 / (double)count;
    size_t donor = count - 1;
    for (size_t i = 0, idle = 0; idle < count; i = (i + 1) % count, idle++) {
        if (cells[i].isShared || cells[i].chance >= width)
            continue;
        while (donor < count && cells[donor].chance < width)
            donor--;
        if (donor >= count) // What is left is short only by rounding.
            return;
        cells[donor].chance -= width - cells[i].chance;
        cells[i].alias = donor;
        cells[i].isShared = true;
        idle = 0;
    }
}

void emuWordsToPoisson(unsigned *words, size_t count, double mean) {
    size_t least = 0, cellCount = 0;
    while (chanceOf(least, mean) == 0)
        least++;
    while (chanceOf(least + cellCount, mean) > 0)
        cellCount++;
    Cell *cells = emuAllocate(cellCount * sizeof *cells);
    for (size_t i = 0; i < cellCount; i++)
        cells[i].chance = chanceOf(least + i, mean);
    pairCells(cells, cellCount);

    double size = (double)cellCount;
    for (unsigned *word = words; word < words + count; word++) {
        double uniform = (*word + 1.0) * 0x1p-32;
        size_t i = MIN((size_t)(uniform * size), cellCount - 1);
        bool isOwn = !cells[i].isShared || uniform < (double)i / size + cells[i].chance;
        *word = (unsigned)(least + (isOwn ? i : cells[i].alias));
    }
    free(cells);
}
