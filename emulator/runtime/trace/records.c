// Sets of elements are written as patterns, and requests as runs of lanes, since regular kernels
// then take a few numbers whatever their size.
#include "trace/records.h"

#include "counters/requests.h"
#include "memory/bits.h"
#include "report/phrases.h"
#include "support/json.h"
#include "support/settings.h"
#include "trace/log.h"

enum { LONGEST_NAME = 200, LONGEST_TEXT = 4096, MOST_PATTERNS = 1000 };

static void appendLocation(Text *text, Location location) {
    emuJsonString(text, "path", location.path, LONGEST_TEXT);
    emuJsonNumber(text, "line", location.line);
}

static void appendNumbers(Text *text, const long long *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        emuJsonNumber(text, NULL, numbers[i]);
}

#define APPEND_NUMBERS(text, ...)                                                                  \
    appendNumbers(text, (const long long[]){__VA_ARGS__},                                          \
                  COUNT_OF(((const long long[]){__VA_ARGS__})))

// `repeats` stretches of `length` elements, each `stride` after the one before.
typedef struct {
    size_t first, length, stride, repeats;
} Pattern;

static bool extendPattern(Pattern *pattern, size_t first, size_t length) {
    if (pattern->repeats == 0 || length != pattern->length)
        return false;
    if (pattern->repeats == 1)
        pattern->stride = first - pattern->first;
    if (first != pattern->first + pattern->repeats * pattern->stride)
        return false;
    pattern->repeats++;
    return true;
}

// The next stretch of elements, from `*first` on, that each have a bit set. Returns its length.
static size_t nextStretch(const uint8_t *bitmap, size_t bytes, size_t unit, size_t *first) {
    size_t byte = *first * unit < bytes ? emuFindBit(bitmap, *first * unit, bytes, true) : bytes;
    size_t end = *first = byte / unit;
    while (byte < bytes && byte / unit == end) {
        end = roundUp(emuFindBit(bitmap, byte, bytes, false), unit) / unit;
        byte = end * unit < bytes ? emuFindBit(bitmap, end * unit, bytes, true) : bytes;
    }
    return end - *first;
}

// The count is always exact. If there are too many patterns, `knownBelow` says where they stop.
static void appendElements(Text *text, const char *key, const uint8_t *bitmap, size_t bytes,
                           size_t unit) {
    static Pattern patterns[MOST_PATTERNS];
    size_t used = 0, count = 0, elements = roundUp(bytes, unit) / unit, knownBelow = elements;
    for (size_t first = 0, length; (length = nextStretch(bitmap, bytes, unit, &first));
         first += length) {
        count += length;
        if (knownBelow < elements || (used && extendPattern(&patterns[used - 1], first, length)))
            continue;
        if (used == MOST_PATTERNS)
            knownBelow = first;
        else
            patterns[used++] = (Pattern){first, length, length, 1};
    }
    emuJsonOpen(text, key, '{');
    emuJsonOpen(text, "patterns", '[');
    for (size_t i = 0; i < used; i++) {
        emuJsonOpen(text, NULL, '[');
        APPEND_NUMBERS(text, patterns[i].first, patterns[i].length, patterns[i].stride,
                       patterns[i].repeats);
        emuJsonClose(text, ']');
    }
    emuJsonClose(text, ']');
    emuJsonNumber(text, "count", (long long)count);
    emuJsonNumber(text, "knownBelow", (long long)knownBelow);
    emuJsonClose(text, '}');
}

// The checks withdraw some findings when the kernel ends, and their marks must go with them.
static bool wasReported(DiagnosticKind kind, Location where) {
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        const Diagnostic *known = emuDiagnostics.items[i];
        if (known->kind == kind && known->state == STATE_PRINTED &&
            (!where.file || emuSameLine(known->where, where) || emuSameLine(known->other, where)))
            return true;
    }
    return false;
}

static bool hasUnmarkedMistakes(const LoggedBuffer *logged) {
    for (uint64_t kinds = logged->kindsLeftOut; kinds; kinds &= kinds - 1)
        if (wasReported((DiagnosticKind)__builtin_ctzll(kinds), (Location){0}))
            return true;
    return false;
}

static void appendBuffer(Text *text, const LoggedBuffer *logged) {
    static const char *const spaces[] = {
        [SPACE_DEVICE] = "global",   [SPACE_CONSTANT] = "constant", [SPACE_SHARED] = "shared",
        [SPACE_MANAGED] = "managed", [SPACE_PINNED] = "pinned",     [SPACE_REGISTERED] = "pinned"};
    const Buffer *buffer = &logged->buffer;
    size_t unit = buffer->elementBytes ? buffer->elementBytes : MAX(logged->narrowest, 1);
    emuJsonOpen(text, NULL, '{');
    emuJsonString(text, "name", emuBufferName(buffer), LONGEST_NAME);
    emuJsonString(text, "type", buffer->elementName, LONGEST_NAME);
    emuJsonString(text, "space", spaces[buffer->space], LONGEST_NAME);
    emuJsonNumber(text, "bytes", (long long)buffer->bytes);
    emuJsonNumber(text, "elementBytes", (long long)unit);
    emuJsonNumber(text, "misalignment", (long long)(buffer->base % ((size_t)BANKS * BANK_BYTES)));
    appendElements(text, "read", logged->read, buffer->bytes, unit);
    appendElements(text, "written", logged->written, buffer->bytes, unit);
    // Only of plain device memory does the emulator see every write since the allocation.
    const Buffer *live = mappedBufferAt(buffer->base);
    if (emuSettings.checks && buffer->space == SPACE_DEVICE && live && live == logged->live &&
        !live->freed && live->bytes == buffer->bytes)
        appendElements(text, "filled", live->written, buffer->bytes, unit);
    emuJsonBool(text, "marksLeftOut", hasUnmarkedMistakes(logged));
    const cuemuVariable *variable = buffer->variable;
    appendLocation(text, variable ? emuLocationOf(variable->file, variable->line)
                                  : emuLocate(buffer->allocatedAt));
    emuJsonClose(text, '}');
}

static void appendSite(Text *text, const Site *site) {
    static const char *const kinds[] = {
        [REQUEST_READ] = "read", [REQUEST_WRITE] = "write", [REQUEST_ATOMIC] = "atomic"};
    emuJsonOpen(text, NULL, '{');
    emuJsonString(text, "kind", kinds[site->kind], LONGEST_NAME);
    emuJsonNumber(text, "buffer", site->buffer);
    emuJsonNumber(text, "bytes", site->bytes);
    emuJsonNumber(text, "requests", (long long)site->requests);
    emuJsonNumber(text, "cost", (long long)site->cost);
    appendLocation(text, site->where);
    emuJsonClose(text, '}');
}

static void appendRequest(Text *text, const LoggedRequest *request) {
    emuJsonOpen(text, NULL, '[');
    APPEND_NUMBERS(text, request->site, request->block, request->warp, request->cost,
                   request->continues);
    for (Lanes lanes = request->lanes; lanes;) {
        LaneRun run = emuTakeRun(request, &lanes);
        APPEND_NUMBERS(text, run.lane, run.count, run.offset, run.stride);
    }
    emuJsonClose(text, ']');
}

static void appendMark(Text *text, const Mark *mark) {
    if (!wasReported(mark->kind, mark->where))
        return;
    emuJsonOpen(text, NULL, '[');
    emuJsonString(text, NULL, emuKindName(mark->kind), LONGEST_NAME);
    APPEND_NUMBERS(text, mark->buffer, mark->offset, mark->bytes, mark->block, mark->thread,
                   mark->where.line);
    emuJsonClose(text, ']');
}

static void appendSize(Text *text, const char *key, cuemuDim size) {
    emuJsonOpen(text, key, '[');
    APPEND_NUMBERS(text, size.x, size.y, size.z);
    emuJsonClose(text, ']');
}

#define APPEND_LIST(text, name, appendItem)                                                        \
    do {                                                                                           \
        emuJsonOpen(text, #name, '[');                                                             \
        for (size_t i = 0; i < emuLog.name.count; i++)                                             \
            appendItem(text, &emuLog.name.items[i]);                                               \
        emuJsonClose(text, ']');                                                                   \
    } while (0)

void emuAppendLaunch(Text *text, const Launch *launch, uint64_t number, bool finished) {
    emuJsonNumber(text, "number", (long long)number);
    emuJsonBool(text, "finished", finished);
    emuJsonString(text, "kernel", launch->kernel->source->name, LONGEST_NAME);
    appendSize(text, "grid", launch->grid);
    appendSize(text, "block", launch->block);
    emuJsonNumber(text, "wholeBlocks", (long long)emuLog.wholeBlocks);
    emuJsonBool(text, "lastBlockWhole", emuLog.lastBlockWhole);
    emuJsonBool(text, "buffersLeftOut", emuLog.buffersLeftOut);
    emuJsonBool(text, "sitesLeftOut", emuLog.sitesLeftOut);
    APPEND_LIST(text, buffers, appendBuffer);
    APPEND_LIST(text, sites, appendSite);
    APPEND_LIST(text, requests, appendRequest);
    APPEND_LIST(text, marks, appendMark);
    appendLocation(text, emuLocate(launch->launchedAt));
}

void emuAppendDiagnostic(Text *text, const Diagnostic *diagnostic, uint64_t launch) {
    emuJsonString(text, "kind", emuKindName(diagnostic->kind), LONGEST_NAME);
    emuJsonString(text, "severity", emuSeverityName(diagnostic->severity), LONGEST_NAME);
    emuJsonString(text, "text", textOf(&diagnostic->printed), LONGEST_TEXT);
    emuJsonNumber(text, "launch", (long long)launch);
}
