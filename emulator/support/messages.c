#include "support/messages.h"

#include "support/encoding.h"
#include "support/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int errors;

int errorCount(void) {
    return errors;
}

void quoteLine(Place place) {
    Source source;
    char quote[QUOTE_BYTES];
    if (!readSource(place.file, &source) && quoteSourceLine(source.text.data, place.line, quote))
        fprintf(stderr, "%5d | %s\n", place.line, quote);
}

void errorAt(Place place, const char *hint, const char *pattern, ...) {
    static char previous[512]; // One line may make the same mistake twice.
    va_list arguments;
    va_start(arguments, pattern);
    const char *headline =
        format("%s:%d: error: %s", place.file, place.line, formatList(pattern, arguments));
    va_end(arguments);
    errors++;
    if (equal(headline, previous))
        return;
    snprintf(previous, sizeof previous, "%s", headline);
    fprintf(stderr, "%s\n", headline);
    quoteLine(place);
    if (hint)
        fprintf(stderr, "  hint: %s\n", hint);
}

void refuseAt(Place place, const char *feature) {
    errorAt(place, "this needs nvcc and a GPU. docs/emulator.md lists what the emulator runs.",
            "cuemu does not support %s", feature);
}

void fail(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fputs("cuemu: error: ", stderr);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void failUsage(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fprintf(stderr, "cuemu: error: %s\n", formatList(pattern, arguments));
    va_end(arguments);
    fputs("  hint: `cuemu --help` lists the options.\n", stderr);
    exit(EXIT_BAD_USAGE);
}
