// A hash table with open addressing. A line never moves, since windows point into it.
#include "checks/lines.h"

#include "memory/bits.h"

enum { FIRST_SLOTS = 256 };

static size_t findSlot(const CellLines *lines, const Buffer *buffer, size_t offset) {
    for (size_t slot = (buffer->base + offset) * 0x9e3779b97f4a7c15u >> 32;; slot++) {
        const CellLine *line = lines->table[slot & (lines->slots - 1)];
        if (!line || (line->offset == offset && line->buffer == buffer))
            return slot & (lines->slots - 1);
    }
}

static void growTable(CellLines *lines) {
    free(lines->table);
    lines->slots = lines->slots ? 2 * lines->slots : FIRST_SLOTS;
    lines->table = emuAllocate(lines->slots * sizeof(CellLine *));
    for (size_t i = 0; i < lines->used; i++) {
        CellLine *line = lines->made.items[i];
        line->slot = findSlot(lines, line->buffer, line->offset);
        lines->table[line->slot] = line;
    }
}

static void startCells(CellLine *line, unsigned shift) {
    const Buffer *buffer = line->buffer;
    for (size_t unit = 0; unit < LINE_UNITS; unit++)
        line->cells[unit] = (Cell){EARLIER, 0};
    if (line->offset + ((size_t)LINE_UNITS << shift) <= buffer->writtenBelow)
        return;
    for (size_t unit = 0, at = line->offset; unit < LINE_UNITS && at < buffer->bytes;
         unit++, at += 1u << shift)
        if (!shortRun(buffer->written, at, 1u << shift))
            line->cells[unit].changed = UNWRITTEN;
}

CellLine *emuLineOfCells(CellLines *lines, Buffer *buffer, size_t offset) {
    unsigned shift = buffer->watch->unitShift;
    offset &= -((size_t)LINE_UNITS << shift);
    if (UNLIKELY(2 * lines->used >= lines->slots))
        growTable(lines);
    size_t slot = findSlot(lines, buffer, offset);
    if (lines->table[slot])
        return lines->table[slot];
    if (lines->used == lines->made.count)
        APPEND(lines->made, emuAllocate(sizeof(CellLine)));
    CellLine *line = lines->table[slot] = lines->made.items[lines->used++];
    line->buffer = buffer;
    line->offset = offset;
    line->slot = slot;
    startCells(line, shift);
    return line;
}

bool emuFoldLines(CellLines *lines) {
    bool clear = true;
    for (size_t i = 0; i < lines->used; i++) {
        const CellLine *line = lines->made.items[i];
        const Watch *watch = line->buffer->watch;
        uint32_t written = 0, read = 0;
        for (unsigned unit = LINE_UNITS; unit-- > 0;) {
            written = 2 * written + (line->cells[unit].changed > EARLIER);
            read = 2 * read + (line->cells[unit].read != 0);
        }
        clear &=
            addMarks(&watch->marks[(line->offset >> watch->unitShift) / LINE_UNITS], written, read);
    }
    emuDropLines(lines);
    return clear;
}

void emuDropLines(CellLines *lines) {
    while (lines->used)
        lines->table[lines->made.items[--lines->used]->slot] = NULL;
}

void emuFreeLines(CellLines *lines) {
    for (size_t i = 0; i < lines->made.count; i++)
        free(lines->made.items[i]);
    free(lines->made.items);
    free(lines->table);
}
