#include "counters/counters.h"

#include "base/settings.h"
#include "queue/queue.h"

#include <stdio.h>

cuemuCounters emuTotals;
CopyTotals emuCopies;

static bool started;
static cuemuCounters atStart;

bool emuIsCounting(void) {
    return started || emuSettings.printCounters;
}

void cuemuCountersStart(void) {
    emuLock();
    emuWaitForAllDevices();
    started = true;
    atStart = emuTotals;
    emuUnlock();
}

cuemuCounters cuemuCountersStop(void) {
    emuLock();
    emuWaitForAllDevices();
    started = false;
    cuemuCounters counted;
#define SUBTRACT(field) counted.field = emuTotals.field - atStart.field;
    COUNTER_FIELDS(SUBTRACT)
#undef SUBTRACT
    emuUnlock();
    return counted;
}

Line *emuLineAt(Pc pc) {
    Kernel *kernel = emuRun.launch->kernel;
    Location where = emuLocateCaller(pc);
    for (size_t i = 0; i < kernel->lines.count; i++)
        if (emuSameLine(kernel->lines.items[i]->where, where))
            return kernel->lines.items[i];
    Line *line = emuAllocate(sizeof *line);
    line->where = where;
    APPEND(kernel->lines, line);
    return line;
}

static int compareLines(const void *left, const void *right) {
    Location a = (*(Line *const *)left)->where, b = (*(Line *const *)right)->where;
    int byFile = strcmp(a.file ? a.file : "", b.file ? b.file : "");
    return byFile ? byFile : a.line - b.line;
}

void emuSortLines(Kernel *kernel) {
    if (kernel->lines.count)
        qsort(kernel->lines.items, kernel->lines.count, sizeof(Line *), compareLines);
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
    if (counts->atomics)
        emuAppend(&text, "; %llu atomic%s", counts->atomics, plural(counts->atomics));
    if (counts->sharedAtomics)
        emuAppend(&text, "; %llu bank conflict%s in %llu shared atomic%s", counts->atomicConflicts,
                  plural(counts->atomicConflicts), counts->sharedAtomics,
                  plural(counts->sharedAtomics));
    if (counts->barriers)
        emuAppend(&text, "; %llu barrier%s", counts->barriers, plural(counts->barriers));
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
        emuSortLines(kernel);
        for (size_t j = 0; j < kernel->lines.count; j++)
            printCounts(emuPlace(kernel->lines.items[j]->where), &kernel->lines.items[j]->counters);
        printCounts("total", total);
    }
    if (emuTotals.pagesOnDemand || emuTotals.pagesPrefetched)
        fprintf(stderr, "managed pages migrated: %llu on demand, %llu prefetched\n",
                emuTotals.pagesOnDemand, emuTotals.pagesPrefetched);
}
