// Sums what the workers counted.
#include "counters/totals.h"

cuemuCounters emuTotals;
CopyTotals emuCopies;
bool emuProgramIsCounting;

static void add(cuemuCounters *sum, const cuemuCounters *counts) {
#define ADD(name, noun) sum->name += counts->name;
    CUEMU_COUNTERS(ADD)
#undef ADD
}

void emuAddToKernel(Kernel *kernel, const cuemuCounters *counts) {
    add(&kernel->counters, counts);
    add(&emuTotals, counts);
}

int emuCompareLines(Location a, Location b) {
    int byFile = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return byFile ? byFile : a.line - b.line;
}

static int compareLines(const void *left, const void *right) {
    return emuCompareLines(((const Line *)left)->where, ((const Line *)right)->where);
}

void emuAddToLine(Kernel *kernel, const Line *line) {
    emuAddToKernel(kernel, &line->counters);
    for (size_t i = 0; i < kernel->lines.count; i++) {
        if (emuSameLine(kernel->lines.items[i].where, line->where)) {
            add(&kernel->lines.items[i].counters, &line->counters);
            return;
        }
    }
    APPEND(kernel->lines, *line);
    qsort(kernel->lines.items, kernel->lines.count, sizeof(Line), compareLines);
}
