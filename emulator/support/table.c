#include "support/table.h"

#include "support/memory.h"

#include <string.h>

enum { TABLE_BUCKETS = 1 << 12 };

struct TableEntry {
    const char *name;
    size_t length;
    unsigned value;
    struct TableEntry *next;
};

// The link to the name's entry, or the empty one where it belongs.
static struct TableEntry **linkTo(const Table *table, const char *name, size_t length) {
    unsigned hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 33 + (unsigned char)name[i];
    struct TableEntry **link = &table->buckets[hash % TABLE_BUCKETS];
    while (*link && ((*link)->length != length || memcmp((*link)->name, name, length) != 0))
        link = &(*link)->next;
    return link;
}

unsigned lookUp(const Table *table, const char *name, size_t length) {
    const struct TableEntry *entry = table->buckets ? *linkTo(table, name, length) : NULL;
    return entry ? entry->value : 0;
}

unsigned *entryFor(Table *table, const char *name, size_t length) {
    if (!table->buckets)
        table->buckets = allocate(TABLE_BUCKETS * sizeof(void *));
    struct TableEntry **link = linkTo(table, name, length);
    if (!*link) {
        *link = allocate(sizeof **link);
        **link = (struct TableEntry){.name = name, .length = length};
    }
    return &(*link)->value;
}
