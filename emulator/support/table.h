// A number for each of many names. Its memory lives until releaseAll().
#ifndef CUEMU_SUPPORT_TABLE_H
#define CUEMU_SUPPORT_TABLE_H

#include <stddef.h>

// Starts as {0}. It keeps pointers to the names, not copies.
typedef struct {
    struct TableEntry **buckets;
} Table;

// 0 for a name that was never set.
unsigned lookUp(const Table *table, const char *name, size_t length);
unsigned *entryFor(Table *table, const char *name, size_t length);

#endif
