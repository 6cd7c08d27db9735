// Lines are looked up only for a message or a new counter, so the search is plain and its results
// are cached. Each thread has its own cache, and the debug information is read once and then
// shared.
#include "symbols/location.h"

#include "../../support/encoding.h"
#include "symbols/dwarf.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <unwind.h>

enum { CACHE_SIZE = 1024, MAX_FRAMES = 64 };

// cuemu's headers lie beside cuemu/abi.h, or in its folder.
static bool isCuemuHeader(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *extension = strrchr(path, '.');
    if (!slash || (extension && strcmp(extension, ".cu") == 0))
        return false;
    const char *const markers[] = {"cuemu/abi.h", "../cuemu/abi.h"};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        char marker[PATH_MAX];
        snprintf(marker, sizeof marker, "%.*s/%s", (int)(slash - path), path, markers[i]);
        if (access(marker, F_OK) == 0)
            return true;
    }
    return false;
}

static bool isUserFile(const SourceFile *file) {
    // The last two hold even where a sandbox hides the headers from the running program.
    static const char *const libraries[] = {
        "/usr/include/",     "/lib/gcc",          "/lib/clang/",     "/include/c++/",  "<built-in>",
        "emulator/runtime/", "emulator/include/", "/cuemu/include/", "/include/cuemu/"};
    static const char *const cccl[] = {"/cccl/thrust/", "/cccl/cuda/", "/include/thrust/",
                                       "/include/cuda/std/", "/include/cuda/__"};
    if (!file)
        return false;
    for (size_t i = 0; i < COUNT_OF(libraries); i++)
        if (strstr(file->path, libraries[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(cccl); i++)
        if (strstr(file->path, cccl[i]))
            return false;
    return !isCuemuHeader(file->path);
}

Location emuLocationOf(const char *file, int line) {
    Location location = {file, file, line, 0};
    char folder[PATH_MAX];
    if (!file || !getcwd(folder, sizeof folder))
        return location;
    size_t length = strlen(folder);
    if (strncmp(file, folder, length) == 0 && file[length] == '/')
        location.file += length + 1;
    else if (strncmp(file, "./", 2) == 0)
        location.file += 2;
    return location;
}

// A line of the line table lies inside every call that was inlined around it.
static int nestingOf(const SourceRange *range) {
    return range->depth ? range->depth : INT_MAX;
}

static SourceRanges ranges;

static void readRanges(void) {
    emuReadDebugInfo(&ranges);
}

// The most deeply nested range of the user's at this address, of those outside `inner` (if given).
static const SourceRange *search(Pc pc, const SourceRange *inner) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, readRanges);

    uintptr_t address = pc - emuLoadBias();
    const SourceRange *best = NULL;
    for (size_t i = 0; i < ranges.count; i++) {
        const SourceRange *range = &ranges.items[i];
        if (address < range->begin || address >= range->end || !range->line)
            continue;
        if ((!inner || nestingOf(range) < nestingOf(inner)) &&
            (!best || nestingOf(range) > nestingOf(best)) && isUserFile(range->file))
            best = range;
    }
    return best;
}

static Location locationOf(const SourceRange *range) {
    if (!range)
        return (Location){0};
    Location location = emuLocationOf(range->file->name, range->line);
    location.path = range->file->path;
    location.column = range->column;
    return location;
}

Location emuLocate(Pc pc) {
    static THREAD_LOCAL struct {
        Pc pc;
        Location location;
    } * cache;
    if (!cache)
        cache = emuAllocate(CACHE_SIZE * sizeof *cache);
    size_t slot = pc / 4 % CACHE_SIZE;
    if (cache[slot].pc != pc) {
        cache[slot].location = locationOf(search(pc, NULL));
        cache[slot].pc = pc;
    }
    return cache[slot].location;
}

typedef struct {
    Location *chain;
    size_t count, capacity, frames;
} Walk;

static _Unwind_Reason_Code visitFrame(struct _Unwind_Context *frame, void *argument) {
    Walk *walk = argument;
    Pc pc = _Unwind_GetIP(frame) - 1;
    for (const SourceRange *range = NULL;
         walk->count < walk->capacity && (range = search(pc, range));)
        walk->chain[walk->count++] = locationOf(range);
    return walk->count == walk->capacity || ++walk->frames == MAX_FRAMES ? _URC_END_OF_STACK
                                                                         : _URC_NO_REASON;
}

size_t emuCallChain(Location *chain, size_t capacity) {
    Walk walk = {.chain = chain, .capacity = capacity};
    _Unwind_Backtrace(visitFrame, &walk);
    return walk.count;
}

static _Unwind_Reason_Code stopAtUser(struct _Unwind_Context *frame, void *found) {
    Pc pc = _Unwind_GetIP(frame) - 1;
    if (!emuLocate(pc).file)
        return _URC_NO_REASON;
    *(Pc *)found = pc;
    return _URC_END_OF_STACK;
}

Pc emuUserCaller(void) {
    Pc found = 0;
    _Unwind_Backtrace(stopAtUser, &found);
    return found;
}

Location emuLocateCaller(Pc pc) {
    Location location = emuLocate(pc);
    if (!location.file && pc)
        emuCallChain(&location, 1);
    return location;
}

bool emuSameLine(Location a, Location b) {
    return a.line == b.line && (a.file && b.file ? strcmp(a.file, b.file) == 0 : a.file == b.file);
}

const char *emuPlace(Location location) {
    return location.file ? emuPhrase("%s:%d", location.file, location.line) : "an unknown line";
}

bool emuAppendSourceLine(Text *text, Location location) {
    struct stat status;
    if (!location.path || stat(location.path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_SOURCE)
        return false;
    FILE *file = fopen(location.path, "rbe");
    if (!file)
        return false;
    char *bytes = emuAllocate((size_t)status.st_size);
    size_t length = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    char *source = emuAllocate(roomForUtf8(length)), quote[QUOTE_BYTES];
    toUtf8(encodingOf(bytes, length), bytes, length, source);
    bool found = quoteSourceLine(source, location.line, quote) && *quote;
    emuAppend(text, "%s", quote);
    free(bytes);
    free(source);
    return found;
}
