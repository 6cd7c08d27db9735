// Only one thread at a time gets here: the host under the runtime's lock, or a worker that
// Control.getInOrder has let through. So messages come in the order of the blocks.
#include "report/diagnostic.h"

#include "report/progress.h"

#include <stdio.h>

enum { CACHE_SIZE = 256, MOST_SHOWN = 50 };

Diagnostics emuDiagnostics;
size_t emuErrorCount;
void (*emuOnDiagnostic)(const Diagnostic *diagnostic);
static bool anyPending;

const char *emuKindName(DiagnosticKind kind) {
#define KIND_TEXT(name, text) text,
    static const char *const names[] = {DIAGNOSTIC_KINDS(KIND_TEXT)};
#undef KIND_TEXT
    return names[kind];
}

const char *emuSeverityName(Severity severity) {
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}

// These are the mistakes that an algorithm can make and still be right.
static bool isTolerated(DiagnosticKind kind) {
    if (kind == KIND_SHARED_RACE || kind == KIND_GLOBAL_RACE)
        return emuSettings.tolerateRaces;
    return kind == KIND_UNINITIALIZED_READ && emuSettings.tolerateUnwritten;
}

static Diagnostic *findOrAdd(DiagnosticKind kind, Location where, Location other) {
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        Diagnostic *known = emuDiagnostics.items[i];
        if (known->kind == kind &&
            ((emuSameLine(known->where, where) && emuSameLine(known->other, other)) ||
             (emuSameLine(known->where, other) && emuSameLine(known->other, where))))
            return known;
    }
    Diagnostic *diagnostic = emuAllocate(sizeof *diagnostic);
    *diagnostic =
        (Diagnostic){.kind = kind, .state = STATE_DROPPED, .where = where, .other = other};
    diagnostic->severity = isTolerated(kind) ? SEVERITY_WARNING : SEVERITY_ERROR;
    APPEND(emuDiagnostics, diagnostic);
    return diagnostic;
}

static void clearTexts(Diagnostic *diagnostic) {
    diagnostic->title.length = diagnostic->detail.length = diagnostic->hint.length = 0;
}

// A million threads may make the same mistake, and finding a line is slow.
typedef struct {
    DiagnosticKind kind;
    Pc pc, otherPc;
    const cuemuKernel *kernel;
    Diagnostic *diagnostic;
} Site;
static Site cache[CACHE_SIZE];

static Site *slotOf(Site site) {
    return &cache[(site.pc + 31 * site.otherPc + site.kind) % CACHE_SIZE];
}

// With its diagnostic, if the cache has that.
static Site siteAt(const Running *by, DiagnosticKind kind, Pc pc, Pc otherPc) {
    Site site = {kind, pc, otherPc, by && by->launch ? by->launch->kernel->source : NULL, NULL};
    const Site *known = slotOf(site);
    if (known->kind == kind && known->pc == pc && known->otherPc == otherPc &&
        known->kernel == site.kernel)
        site.diagnostic = known->diagnostic;
    return site;
}

Diagnostic *emuDiagnosticAt(const Running *by, DiagnosticKind kind, Pc pc, Pc otherPc) {
    if (by)
        by->control->getInOrder();
    Site site = siteAt(by, kind, pc, otherPc);
    if (!site.diagnostic) {
        Location where = emuLocateCaller(pc);
        if (!where.file && pc && site.kernel) // A library's kernel has the line that called it.
            where = emuLocationOf(site.kernel->file, site.kernel->line);
        site.diagnostic = findOrAdd(kind, where, emuLocate(otherPc));
        *slotOf(site) = site;
    }
    Diagnostic *diagnostic = site.diagnostic;
    if (diagnostic->state == STATE_DROPPED) {
        clearTexts(diagnostic);
        diagnostic->state = STATE_PENDING;
        diagnostic->threads = 0;
        anyPending = true;
    }
    return diagnostic;
}

static void countThread(Diagnostic *diagnostic, const Running *by) {
    unsigned thread = threadNumber(by);
    if (diagnostic->countedBlock != by->block->serial) {
        diagnostic->countedBlock = by->block->serial;
        memset(diagnostic->countedLanes, 0, sizeof diagnostic->countedLanes);
    }
    uint32_t *lanes = &diagnostic->countedLanes[thread / WARP_SIZE];
    diagnostic->threads += !(*lanes & laneBit(thread));
    *lanes |= laneBit(thread);
}

Diagnostic *emuDiagnose(const Running *by, DiagnosticKind kind, Pc pc, Pc otherPc, int rank) {
    Diagnostic *diagnostic = emuDiagnosticAt(by, kind, pc, otherPc);
    if (diagnostic->state == STATE_PRINTED)
        return NULL;
    if (by)
        countThread(diagnostic, by);
    if (diagnostic->state == STATE_HELD) { // This time no error code tells the program.
        diagnostic->state = STATE_PENDING;
        anyPending = true;
    } else if (diagnostic->title.length && rank <= diagnostic->rank) {
        return NULL;
    }
    clearTexts(diagnostic);
    diagnostic->rank = rank;
    return diagnostic;
}

// The workers of a screened launch may all read the cache, since none of them gets to change it.
Diagnostic *emuWarn(const Running *by, DiagnosticKind kind, Pc pc) {
    if (!emuSettings.checks)
        return NULL;
    const Diagnostic *known = siteAt(by, kind, pc, 0).diagnostic;
    Diagnostic *diagnostic =
        known && known->state == STATE_PRINTED ? NULL : emuDiagnose(by, kind, pc, 0, 0);
    if (diagnostic)
        diagnostic->severity = SEVERITY_WARNING;
    return diagnostic;
}

static void quoteSource(Text *text, Location location) {
    size_t before = text->length;
    emuAppend(text, "%5d | ", location.line);
    if (emuAppendSourceLine(text, location))
        emuAppend(text, "\n");
    else
        text->bytes[text->length = before] = '\0';
}

static void compose(Text *text, const Diagnostic *diagnostic) {
    Location where = diagnostic->shownAt.file ? diagnostic->shownAt : diagnostic->where;
    Location other = diagnostic->other;
    emuAppend(text, "%s: %s: %s\n", where.file ? emuPlace(where) : "cuemu",
              emuSeverityName(diagnostic->severity), textOf(&diagnostic->title));
    bool quoteOther = where.file && other.file && strcmp(where.file, other.file) == 0;
    if (quoteOther && other.line < where.line)
        quoteSource(text, other);
    quoteSource(text, where);
    if (quoteOther && other.line > where.line)
        quoteSource(text, other);

    for (const char *line = textOf(&diagnostic->detail); *line;) {
        int length = (int)strcspn(line, "\n");
        emuAppend(text, "  %.*s", length, line);
        line += length + (line[length] == '\n');
        if (!*line && diagnostic->threads > 1)
            emuAppend(text, "; %llu more thread%s did the same",
                      (unsigned long long)diagnostic->threads - 1, plural(diagnostic->threads - 1));
        emuAppend(text, "\n");
    }
    if (diagnostic->hint.length)
        emuAppend(text, "  hint: %s\n", diagnostic->hint.bytes);
}

NOINLINE void cuemuMistake(const char *message) {
    __asm__ volatile("" ::"r"(message) : "memory");
}

static void showToDebugger(Diagnostic *diagnostic) {
    if (!emuSettings.debug || diagnostic->debuggerKnows || diagnostic->severity != SEVERITY_ERROR)
        return;
    diagnostic->debuggerKnows = true;
    Text message = {0};
    compose(&message, diagnostic);
    cuemuMistake(textOf(&message));
    emuClearText(&message);
}

// One that may yet be excused has to wait until it is printed.
void emuShowNewErrors(void) {
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        Diagnostic *diagnostic = emuDiagnostics.items[i];
        if (diagnostic->state != STATE_DROPPED && diagnostic->title.length && !diagnostic->excused)
            showToDebugger(diagnostic);
    }
}

void emuPrintDiagnostic(Diagnostic *diagnostic) {
    static size_t shown;
    diagnostic->state = STATE_PRINTED;
    emuErrorCount += diagnostic->severity == SEVERITY_ERROR;
    if (!diagnostic->shownAt.file)
        diagnostic->shownAt = diagnostic->where;
    compose(&diagnostic->printed, diagnostic);
    showToDebugger(diagnostic);
    emuHideProgress();
    fflush(stdout);
    if (++shown <= MOST_SHOWN)
        fputs(diagnostic->printed.bytes, stderr);
    else if (shown == MOST_SHOWN + 1)
        fprintf(stderr, "cuemu: note: only the first %d messages are shown\n", MOST_SHOWN);
    if (emuOnDiagnostic)
        emuOnDiagnostic(diagnostic);
}

static bool isExcused(const Diagnostic *diagnostic) {
    return diagnostic->excused && *diagnostic->excused;
}

// A thread that runs ahead of a missing barrier finds memory unwritten. The race is the mistake.
static bool followsFromRace(const Diagnostic *read) {
    for (size_t i = 0; read->kind == KIND_UNINITIALIZED_READ && i < emuDiagnostics.count; i++) {
        const Diagnostic *race = emuDiagnostics.items[i];
        if ((race->kind == KIND_SHARED_RACE || race->kind == KIND_GLOBAL_RACE) &&
            race->state != STATE_DROPPED && !isExcused(race) && race->about == read->about &&
            (emuSameLine(race->where, read->where) || emuSameLine(race->other, read->where)))
            return true;
    }
    return false;
}

void emuPrintIgnoredFailures(void) {
    for (size_t i = 0; emuSettings.checks && i < emuDiagnostics.count; i++) {
        Diagnostic *failure = emuDiagnostics.items[i];
        if (failure->state != STATE_HELD || !failure->ignored)
            continue;
        if (isKernelFault(failure)) {
            emuAppend(&failure->detail, ", and nobody checked");
        } else {
            emuAppend(&failure->title, ", and nobody checked");
            emuAppend(&failure->hint, "%s%s", failure->hint.length ? " " : "",
                      failure->kind == KIND_FAILED_LAUNCH
                          ? "Check cudaGetLastError() after every launch."
                          : "Check what every CUDA call returns.");
        }
        emuPrintDiagnostic(failure);
    }
}

void emuFlushDiagnostics(void) {
    if (!anyPending)
        return;
    anyPending = false;
    for (size_t i = 0; i < emuDiagnostics.count; i++) {
        Diagnostic *diagnostic = emuDiagnostics.items[i];
        if (diagnostic->state != STATE_PENDING)
            continue;
        if (isExcused(diagnostic) || followsFromRace(diagnostic)) {
            diagnostic->state = STATE_DROPPED;
            continue;
        }
        if (diagnostic->severity == SEVERITY_ERROR)
            emuPrintIgnoredFailures(); // Often the cause of this one.
        emuPrintDiagnostic(diagnostic);
    }
}
