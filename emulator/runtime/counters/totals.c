// Sums and prints what the workers counted. Ratios are worked out only here, for the reader.
#include "counters/totals.h"

#include <stdio.h>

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

static int compareLines(const void *left, const void *right) {
    Location a = ((const Line *)left)->where, b = ((const Line *)right)->where;
    int byFile = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return byFile ? byFile : a.line - b.line;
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

static void printCounts(const char *label, const cuemuCounters *counts) {
    Text text = {0};
    if (counts->globalRequests)
        emuAppend(&text, "; %.2f sectors per request in %llu global request%s",
                  (double)counts->globalSectors / (double)counts->globalRequests,
                  counts->globalRequests, plural(counts->globalRequests));
    if (counts->sharedRequests)
        emuAppend(&text, "; %llu bank conflict%s in %llu shared request%s", counts->bankConflicts,
                  plural(counts->bankConflicts), counts->sharedRequests,
                  plural(counts->sharedRequests));
    if (counts->branches)
        emuAppend(&text, "; %llu of %llu branches divergent", counts->divergentBranches,
                  counts->branches);
#define PRINT(name, noun)                                                                          \
    if (*(noun) && counts->name)                                                                   \
        emuAppend(&text, "; %llu %s%s", counts->name, noun, plural(counts->name));
    CUEMU_COUNTERS(PRINT)
#undef PRINT
    if (counts->sharedAtomics)
        emuAppend(&text, "; %llu bank conflict%s in %llu shared atomic%s", counts->atomicConflicts,
                  plural(counts->atomicConflicts), counts->sharedAtomics,
                  plural(counts->sharedAtomics));
    if (counts->pagesOnDemand)
        emuAppend(&text, "; %llu page%s on demand", counts->pagesOnDemand,
                  plural(counts->pagesOnDemand));
    if (text.length)
        fprintf(stderr, "  %s:%s\n", label, text.bytes + 1);
    emuClearText(&text);
}

void emuPrintCounters(void) {
    fflush(stdout);
    fputs("cuemu counters (a model of a GPU, not a measurement)\n", stderr);
    for (size_t i = 0; i < emuKernels.count; i++) {
        Kernel *kernel = emuKernels.items[i];
        const cuemuCounters *total = &kernel->counters;
        if (total->launches == 0)
            continue;
        fprintf(stderr, "kernel %s: %llu launch%s, %llu thread%s\n", kernel->source->name,
                total->launches, total->launches == 1 ? "" : "es", total->threads,
                plural(total->threads));
        for (size_t j = 0; j < kernel->lines.count; j++)
            printCounts(emuPlace(kernel->lines.items[j].where), &kernel->lines.items[j].counters);
        printCounts("total", total);
    }
    if (emuTotals.pagesOnDemand || emuTotals.pagesPrefetched)
        fprintf(stderr, "managed pages migrated: %llu on demand, %llu prefetched\n",
                emuTotals.pagesOnDemand, emuTotals.pagesPrefetched);
}
