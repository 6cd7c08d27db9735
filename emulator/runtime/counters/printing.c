// Ratios are worked out only here, for the reader.
#include "counters/printing.h"

#include "counters/advice.h"
#include "counters/titles.h"
#include "counters/totals.h"

#include <stdio.h>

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

// These come last, where a terminal shows them.
static void printCosts(void) {
    Text text = {0};
    for (size_t i = 0; i < emuKernels.count; i++)
        emuExplainCost(&text, emuKernels.items[i]);
    if (text.length)
        fprintf(stderr,
                "\ncuemu costs (a model, not a time: compare kernels on the same input)\n%s",
                textOf(&text));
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
        Text title = {0};
        emuAppendTitle(&title, kernel);
        fprintf(stderr, "%s: %llu launch%s, %llu thread%s\n", textOf(&title), total->launches,
                total->launches == 1 ? "" : "es", total->threads, plural(total->threads));
        emuClearText(&title);
        for (size_t j = 0; j < kernel->lines.count; j++)
            printCounts(emuPlace(kernel->lines.items[j].where), &kernel->lines.items[j].counters);
        printCounts("total", total);
    }
    if (emuTotals.pagesOnDemand || emuTotals.pagesPrefetched)
        fprintf(stderr, "managed pages migrated: %llu on demand, %llu prefetched\n",
                emuTotals.pagesOnDemand, emuTotals.pagesPrefetched);
    printCosts();
}
