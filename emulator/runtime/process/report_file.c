// The report is written once, at the end, however the program ends.
#include "process/report_file.h"

#include "counters/advice.h"
#include "counters/totals.h"
#include "report/diagnostic.h"
#include "support/json.h"
#include "support/settings.h"

#include <errno.h>
#include <stdio.h>

enum { REPORT_VERSION = 1 };

static void writeCount(Text *json, const char *key, unsigned long long count) {
    emuJsonNumber(json, key, (long long)count);
}

static void writeLocation(Text *json, Location location) {
    emuJsonString(json, "file", location.file, SIZE_MAX);
    emuJsonNumber(json, "line", location.line);
}

static void writeCounters(Text *json, const cuemuCounters *counters) {
    emuJsonOpen(json, "counters", '{');
#define WRITE(name, noun) writeCount(json, #name, counters->name);
    CUEMU_COUNTERS(WRITE)
#undef WRITE
    emuJsonClose(json, '}');
}

static void writeDiagnostic(Text *json, const Diagnostic *diagnostic) {
    emuJsonOpen(json, NULL, '{');
    emuJsonString(json, "kind", emuKindName(diagnostic->kind), SIZE_MAX);
    emuJsonString(json, "severity", emuSeverityName(diagnostic->severity), SIZE_MAX);
    emuJsonString(json, "message", textOf(&diagnostic->title), SIZE_MAX);
    emuJsonString(json, "text", textOf(&diagnostic->printed), SIZE_MAX);
    writeLocation(json, diagnostic->shownAt);
    emuJsonClose(json, '}');
}

static void writeKernel(Text *json, const Kernel *kernel) {
    emuJsonOpen(json, NULL, '{');
    emuJsonString(json, "name", kernel->source->name, SIZE_MAX);
    writeLocation(json, emuLocationOf(kernel->source->file, kernel->source->line));
    writeCount(json, "bytesRead", kernel->bytesRead);
    writeCount(json, "bytesWritten", kernel->bytesWritten);
    writeCounters(json, &kernel->counters);
    if (kernel->counters.cost) {
        Text explanation = {0};
        emuExplainCost(&explanation, kernel);
        emuJsonString(json, "bound", cuemuBound(&kernel->counters), SIZE_MAX);
        emuJsonString(json, "costText", textOf(&explanation), SIZE_MAX);
        emuClearText(&explanation);
    }
    emuJsonOpen(json, "lines", '[');
    for (size_t i = 0; i < kernel->lines.count; i++) {
        emuJsonOpen(json, NULL, '{');
        writeLocation(json, kernel->lines.items[i].where);
        writeCounters(json, &kernel->lines.items[i].counters);
        emuJsonClose(json, '}');
    }
    emuJsonClose(json, ']');
    emuJsonClose(json, '}');
}

static void writeCopies(Text *json) {
    emuJsonOpen(json, "copies", '{');
    emuJsonOpen(json, "hostToDevice", '{');
    writeCount(json, "count", emuCopies.toDevice);
    writeCount(json, "bytes", emuCopies.bytesToDevice);
    emuJsonClose(json, '}');
    emuJsonOpen(json, "deviceToHost", '{');
    writeCount(json, "count", emuCopies.toHost);
    writeCount(json, "bytes", emuCopies.bytesToHost);
    writeCount(json, "bytesFromKernels", emuCopies.bytesFromKernels);
    emuJsonClose(json, '}');
    emuJsonClose(json, '}');
}

static void writeReport(FILE *out, int exitCode) {
    Text json = {0};
    emuJsonOpen(&json, NULL, '{');
    emuJsonNumber(&json, "version", REPORT_VERSION);
    emuJsonNumber(&json, "exitCode", exitCode);
    emuJsonBool(&json, "counted", emuSettings.printCounters);
    writeCopies(&json);
    writeCount(&json, "pagesOnDemand", emuTotals.pagesOnDemand);
    writeCount(&json, "pagesPrefetched", emuTotals.pagesPrefetched);
    emuJsonOpen(&json, "diagnostics", '[');
    for (size_t i = 0; i < emuDiagnostics.count; i++)
        if (emuDiagnostics.items[i]->state == STATE_PRINTED)
            writeDiagnostic(&json, emuDiagnostics.items[i]);
    emuJsonClose(&json, ']');
    emuJsonOpen(&json, "kernels", '[');
    for (size_t i = 0; i < emuKernels.count; i++)
        if (emuKernels.items[i]->counters.launches)
            writeKernel(&json, emuKernels.items[i]);
    emuJsonClose(&json, ']');
    emuJsonClose(&json, '}');
    fprintf(out, "%s\n", textOf(&json));
    emuClearText(&json);
}

void emuWriteReport(const char *path, int exitCode) {
    FILE *out = fopen(path, "we");
    if (out)
        writeReport(out, exitCode);
    if (!out || fclose(out) != 0) {
        fprintf(stderr, "cuemu: error: cannot write CUEMU_REPORT to %s: %s\n", path,
                strerror(errno));
        emuErrorCount++;
    }
}
