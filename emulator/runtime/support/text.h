// Strings built piece by piece.
#ifndef CUEMU_SUPPORT_TEXT_H
#define CUEMU_SUPPORT_TEXT_H

#include "support/base.h"

#include <stdarg.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

PRINTF_LIKE(2) void emuAppend(Text *text, const char *format, ...);
int emuAppendList(Text *text, const char *format, va_list arguments);
void emuAppendBytes(Text *text, const char *bytes, size_t count);
void emuClearText(Text *text);

static inline const char *textOf(const Text *text) {
    return text->length ? text->bytes : "";
}

// A formatted phrase for use inside a message. It is overwritten by the 32nd call after this one.
PRINTF_LIKE(1) const char *emuPhrase(const char *format, ...);

#endif
