// Cells for global memory that a launch both reads and writes. A worker keeps them only for the
// lines that its running block has touched, so they stay in its cache and no other core sees them.
// When the block ends, they are folded into the marks that all blocks share.
#ifndef CUEMU_CHECKS_LINES_H
#define CUEMU_CHECKS_LINES_H

#include "checks/watch.h"

typedef struct {
    Buffer *buffer;
    size_t offset, slot;
    Cell cells[LINE_UNITS];
} CellLine;

typedef struct {
    LIST(CellLine *) made;
    size_t used; // The first of those are the running block's.
    CellLine **table;
    size_t slots; // A power of two.
} CellLines;

// The line that holds this offset.
CellLine *emuLineOfCells(CellLines *lines, Buffer *buffer, size_t offset);

// Sets the marks of these units, which lie in one line. False if another block's clash with them.
ALWAYS_INLINE bool addMarks(_Atomic uint64_t *mark, uint32_t written, uint32_t read) {
    uint64_t before = atomic_fetch_or_explicit(mark, (uint64_t)read << LINE_UNITS | written,
                                               memory_order_relaxed);
    return !((uint32_t)before & (written | read)) && !(before >> LINE_UNITS & written);
}

// Both empty the set. Folding returns false at a clash.
bool emuFoldLines(CellLines *lines);
void emuDropLines(CellLines *lines);

void emuFreeLines(CellLines *lines);

#endif
