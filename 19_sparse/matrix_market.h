// Reads a Matrix Market file (.mtx), the form in which sparse matrices are published:
//
//     %%MatrixMarket matrix coordinate real general
//     % rows, columns and entries; then a row, a column and a value for each entry, counted from 1
//     3 3 1
//     2 1 0.5
//
// Values are real, integer, or left out and 1 ("pattern"). A symmetric or skew-symmetric file gives
// one triangle. An "array" lists only values, column by column. Entries at the same place add up.
#pragma once

#include "csr.h"
#include "word_reader.h"

typedef struct {
    bool array, pattern;
    int mirror; // what an entry is multiplied by across the diagonal: 1 or -1, or 0 for "general"
    int rows, columns, listed;
} MarketHeader;

typedef struct {
    int row, column;
    float value;
} Entry;

// Which of `choices` a word of the first line is.
static inline int chooseWord(const WordReader *in, int word, const char *const *choices, int count,
                             const char *allowed) {
    for (int i = 0; i < count; i++)
        if (strcmp(in->words[word], choices[i]) == 0)
            return i;
    REJECT_LINE(in, "'%s' is not supported here: it must be %s.", in->words[word], allowed);
}

static inline MarketHeader readMarketHeader(WordReader *in) {
    bool found = false; // Empty lines and comments may come first.
    while (!found && readWords(in) && (in->count == 0 || in->words[0][0] == '%'))
        found =
            in->count > 0 && strcmp(in->words[0] + strspn(in->words[0], "%"), "matrixmarket") == 0;
    in->line += in->line == 0;
    if (!found || in->count != 5)
        REJECT_LINE(in, "the file must begin with a line like '%s'.",
                    "%%MatrixMarket matrix coordinate real general");

    const char *const objects[] = {"matrix"}, *const formats[] = {"coordinate", "array"};
    const char *const fields[] = {"real", "double", "integer", "unsigned-integer", "pattern"};
    const char *const symmetries[] = {"general", "symmetric", "hermitian", "skew-symmetric"};
    const int mirrors[] = {0, 1, 1, -1};
    MarketHeader h = {};
    chooseWord(in, 1, objects, 1, "matrix");
    h.array = chooseWord(in, 2, formats, 2, "coordinate or array") == 1;
    h.pattern = chooseWord(in, 3, fields, h.array ? 4 : 5,
                           h.array ? "real or integer" : "real, integer or pattern") == 4;
    h.mirror = mirrors[chooseWord(in, 4, symmetries, 4, "general, symmetric or skew-symmetric")];

    if (!readData(in) || in->count != (h.array ? 2 : 3))
        REJECT_LINE(in, "the size must come next: the numbers of %s, with spaces between.",
                    h.array ? "rows and columns" : "rows, columns and entries");
    h.rows = wholeNumber(in, 0, "the number of rows", 1, MOST_ITEMS);
    h.columns = wholeNumber(in, 1, "the number of columns", 1, MOST_ITEMS);
    if (h.mirror && h.rows != h.columns)
        REJECT_LINE(in, "a symmetric matrix must be square, and this is %d x %d.", h.rows,
                    h.columns);
    size_t listed = !h.array   ? wholeNumber(in, 2, "the number of entries", 0, MOST_ITEMS)
                    : h.mirror ? (size_t)h.rows * (h.rows + h.mirror) / 2
                               : (size_t)h.rows * h.columns;
    size_t most = h.mirror ? 2 * listed : listed;
    if (h.rows + most > MOST_ITEMS || (h.rows + 5 * most) * sizeof(int) > hostBytesAvailable())
        REJECT_LINE(in, "%d rows with %zu entries are too large for int indices, or for memory.",
                    h.rows, listed);
    h.listed = (int)listed;
    return h;
}

// An array's entry lies below the one before it, or at the top of the next column's part.
static inline Entry readEntry(const WordReader *in, MarketHeader h, Entry before) {
    int words = h.array ? 1 : h.pattern ? 2 : 3;
    const char *const meaning[] = {"one value", "a row and a column",
                                   "a row, a column and a value"};
    if (in->count != words)
        REJECT_LINE(in,
                    "an entry of this file is %s, with spaces between, but the line has %d word%s.",
                    meaning[words - 1], in->count, in->count == 1 ? "" : "s");
    Entry entry = {before.row + 1, before.column, h.pattern ? 1 : realNumber(in, words - 1)};
    if (!h.array) {
        entry.row = wholeNumber(in, 0, "the row", 1, h.rows) - 1;
        entry.column = wholeNumber(in, 1, "the column", 1, h.columns) - 1;
    } else if (entry.row == h.rows) {
        entry.column++;
        entry.row = h.mirror ? entry.column + (h.mirror < 0) : 0;
    }
    return entry;
}

// Counts each row's entries, scans the counts, and puts each entry in its row's next free place.
static inline Csr sortIntoRows(const Entry *entries, int count, int rows, int columns) {
    Csr a = newCsr(rows, columns, count);
    for (int e = 0; e < count; e++)
        a.rowStart[entries[e].row]++;
    for (int row = 1; row <= rows; row++)
        a.rowStart[row] += a.rowStart[row - 1];
    // This takes each rowStart from its row's end to its start.
    for (int e = count - 1; e >= 0; e--) {
        int at = --a.rowStart[entries[e].row];
        a.column[at] = entries[e].column;
        a.value[at] = entries[e].value;
    }
    return a;
}

// Exits with 2, the line and the cause if the file is not such a matrix.
static inline Csr readMatrixMarket(const char *path) {
    WordReader reader = openWords(path), *in = &reader;
    MarketHeader h = readMarketHeader(in);
    Entry *entries = (Entry *)hostMalloc((h.mirror ? 2 : 1) * sizeof(Entry) * h.listed);
    Entry entry = {h.mirror < 0 ? 0 : -1, 0, 0};
    int count = 0;
    bool above = false, below = false;
    for (int read = 0; read < h.listed; read++) {
        if (!readData(in))
            REJECT_LINE(in, "the file ends after %d of its %d entries. Was it cut short?", read,
                        h.listed);
        entry = readEntry(in, h, entry);
        above |= entry.row < entry.column;
        below |= entry.row > entry.column;
        if (h.mirror && above && below)
            REJECT_LINE(
                in,
                "there are entries on both sides of the diagonal. Give one triangle, or say '%s'.",
                "general");
        if (h.mirror < 0 && entry.row == entry.column && entry.value != 0)
            REJECT_LINE(in, "a skew-symmetric matrix has only zeros on its diagonal, not %g.",
                        entry.value);
        if (h.array && entry.value == 0)
            continue;
        entries[count++] = entry;
        Entry mirrored = {entry.column, entry.row, (float)h.mirror * entry.value};
        if (h.mirror && entry.row != entry.column)
            entries[count++] = mirrored;
    }
    if (readData(in))
        REJECT_LINE(in, "there are more entries than the %d that the size gives.", h.listed);
    fclose(in->file);
    Csr a = sortIntoRows(entries, count, h.rows, h.columns);
    free(entries);
    return a;
}
