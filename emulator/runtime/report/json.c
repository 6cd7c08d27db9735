// Writes CUEMU_REPORT. docs/diagnostics.md describes the format.
#include "base/settings.h"
#include "counters/counters.h"
#include "report/diagnostic.h"
#include "report/lifetime.h"
#include "threads/launch.h"

#include <errno.h>
#include <stdio.h>

enum { REPORT_VERSION = 1 };

// NOLINTBEGIN(clang-analyzer-security.ArrayBound): both loops stop at the terminating zero.

// The length of the well-formed UTF-8 sequence that starts here, or 0.
static int sequenceLength(const unsigned char *at) {
    if (*at < 0x80)
        return 1;
    if (*at < 0xc2 || *at > 0xf4)
        return 0;
    int length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    for (int i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (*at == 0xe0 && at[1] < 0xa0) || (*at == 0xf0 && at[1] < 0x90);
    bool noCharacter = (*at == 0xed && at[1] > 0x9f) || (*at == 0xf4 && at[1] > 0x8f);
    return overlong || noCharacter ? 0 : length;
}

static void writeString(FILE *out, const char *key, const char *value) {
    fprintf(out, "\"%s\": \"", key);
    for (const unsigned char *at = (const unsigned char *)value; at && *at;) {
        int length = sequenceLength(at);
        if (length == 0)
            fputs("\\ufffd", out);
        else if (*at < ' ' || *at == '"' || *at == '\\')
            fprintf(out, "\\u%04x", *at);
        else
            fprintf(out, "%.*s", length, (const char *)at);
        at += MAX(length, 1);
    }
    fputs("\", ", out);
}

// NOLINTEND(clang-analyzer-security.ArrayBound)

static void writeLocation(FILE *out, Location location) {
    writeString(out, "file", location.file);
    fprintf(out, "\"line\": %d", location.line);
}

static void writeCounters(FILE *out, const cuemuCounters *counters) {
    const char *separator = ", \"counters\": {";
#define WRITE_COUNTER(name)                                                                        \
    fprintf(out, "%s\"" #name "\": %llu", separator, counters->name);                              \
    separator = ", ";
    COUNTER_FIELDS(WRITE_COUNTER)
#undef WRITE_COUNTER
    (void)separator;
    fputs("}", out);
}

static void writeDiagnostics(FILE *out) {
    const char *separator = "";
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        const Diagnostic *diagnostic = emuDiagnostics.items[i];
        if (diagnostic->state != STATE_PRINTED)
            continue;
        fprintf(out, "%s\n  {", separator);
        writeString(out, "kind", emuKindName(diagnostic->kind));
        writeString(out, "severity", emuSeverityName(diagnostic->severity));
        writeString(out, "message", textOf(&diagnostic->title));
        writeString(out, "text", textOf(&diagnostic->printed));
        writeLocation(out, diagnostic->shownAt);
        fputs("}", out);
        separator = ",";
    }
}

static void writeKernel(FILE *out, Kernel *kernel) {
    writeString(out, "name", kernel->source->name);
    writeLocation(out, emuLocationOf(kernel->source->file, kernel->source->line));
    fprintf(out, ", \"bytesRead\": %llu, \"bytesWritten\": %llu", kernel->bytesRead,
            kernel->bytesWritten);
    writeCounters(out, &kernel->counters);
    fputs(", \"lines\": [", out);
    emuSortLines(kernel);
    for (size_t i = 0; i < kernel->lines.count; i++) {
        fprintf(out, "%s\n    {", i ? "," : "");
        writeLocation(out, kernel->lines.items[i]->where);
        writeCounters(out, &kernel->lines.items[i]->counters);
        fputs("}", out);
    }
    fputs("]", out);
}

static void writeReport(FILE *out, int exitCode) {
    fprintf(out, "{\"version\": %d, \"exitCode\": %d, \"counted\": %s,\n", REPORT_VERSION, exitCode,
            emuSettings.printCounters ? "true" : "false");
    fprintf(out, " \"copies\": {\"hostToDevice\": {\"count\": %llu, \"bytes\": %llu},\n",
            emuCopies.toDevice, emuCopies.bytesToDevice);
    fprintf(
        out,
        "  \"deviceToHost\": {\"count\": %llu, \"bytes\": %llu, \"bytesFromKernels\": %llu}},\n",
        emuCopies.toHost, emuCopies.bytesToHost, emuCopies.bytesFromKernels);
    fprintf(out, " \"pagesOnDemand\": %llu, \"pagesPrefetched\": %llu,\n", emuTotals.pagesOnDemand,
            emuTotals.pagesPrefetched);
    fputs(" \"diagnostics\": [", out);
    writeDiagnostics(out);
    fputs("],\n \"kernels\": [", out);
    const char *separator = "";
    for (size_t i = 0; i < emuKernels.count; i++) {
        if (emuKernels.items[i]->counters.launches == 0)
            continue;
        fprintf(out, "%s\n  {", separator);
        writeKernel(out, emuKernels.items[i]);
        fputs("}", out);
        separator = ",";
    }
    fputs("]}\n", out);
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
