// Which lane of a warp holds which element of a matrix on the tensor cores. mma.sync's layouts all
// follow one rule, and WMMA's fragments use it too. Both mma.h and the runtime go by this file.
#ifndef CUEMU_FRAGMENTS_H
#define CUEMU_FRAGMENTS_H

// Each byte of a fragment that was declared and not yet set.
enum { CUEMU_UNSET_FRAGMENT = 0xfd };

typedef struct {
    int row, column;
} cuemuPlace;

// A matrix is cut into pieces of 8 lines. Four lanes share a line, each with `run` neighbours: one
// register's worth of a factor, or two sums. In A and in the sums, lines are rows, and a lane's
// pieces go down before they go across.
static inline cuemuPlace cuemuPlaceInRows(int lane, int element, int run, int rows) {
    int piece = element / run, down = rows / 8;
    cuemuPlace place = {piece % down * 8 + lane / 4,
                        (piece / down * 4 + lane % 4) * run + element % run};
    return place;
}

// In B, lines are columns.
static inline cuemuPlace cuemuPlaceInColumns(int lane, int element, int run, int rows) {
    int piece = element / run, down = rows / (4 * run);
    cuemuPlace place = {(piece % down * 4 + lane % 4) * run + element % run,
                        piece / down * 8 + lane / 4};
    return place;
}

#endif
