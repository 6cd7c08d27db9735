// The same copy could be the first of several chunks, so it is reported at the end, and only if no
// other copy followed.
#include "host/short_copies.h"

#include "host/sizes.h"
#include "report/diagnostic.h"
#include "report/phrases.h"
#include "support/settings.h"

enum { FEWEST_ELEMENTS = 16 }; // Taking one float of four is no sign of a mistake.

static const Buffer *suspect; // Only compared: it may have been freed since.
static Pc copiedAt;
static Text account;

void emuNoteCopyToHost(uintptr_t to, uintptr_t from, size_t bytes, const Buffer *source, Pc pc) {
    bool looksShort = source->elementBytes > 1 && bytes >= FEWEST_ELEMENTS &&
                      from == source->base && bytes * source->elementBytes == source->bytes &&
                      emuHostAllocationBytes((const void *)to) == source->bytes;
    if (looksShort && !suspect) {
        suspect = source;
        copiedAt = pc;
        emuClearText(&account);
        emuAppend(&account, "it copies %zu bytes from %s", bytes, emuBufferInFull(source));
    } else if (!looksShort && source == suspect) {
        suspect = NULL;
    }
}

void emuCheckShortCopies(void) {
    if (!suspect || !emuSettings.checks)
        return;
    Diagnostic *diagnostic = emuDiagnosticAt(NULL, KIND_SHORT_COPY, copiedAt, 0);
    diagnostic->severity = SEVERITY_WARNING;
    emuAppend(&diagnostic->title, "only part of an array was copied to the host");
    emuAppend(&diagnostic->detail, "%s", textOf(&account));
    emuAppend(&diagnostic->hint, "a copy's size is in bytes: multiply the count by sizeof.");
}
