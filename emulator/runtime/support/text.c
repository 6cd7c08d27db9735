// Phrases live in a ring, so that a message can nest them with nothing to free. Each host thread
// and worker has a ring of its own.
#include "support/text.h"

#include <stdio.h>

int emuAppendList(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length <= 0)
        return length;
    while (text->length + (size_t)length >= text->capacity)
        text->bytes = emuGrow(text->bytes, &text->capacity, 1);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
    return length;
}

void emuAppend(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    emuAppendList(text, format, arguments);
    va_end(arguments);
}

void emuAppendBytes(Text *text, const char *bytes, size_t count) {
    while (text->length + count >= text->capacity)
        text->bytes = emuGrow(text->bytes, &text->capacity, 1);
    memcpy(text->bytes + text->length, bytes, count);
    text->bytes[text->length += count] = '\0';
}

void emuClearText(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

const char *emuPhrase(const char *format, ...) {
    static THREAD_LOCAL Text phrases[32];
    static THREAD_LOCAL unsigned next;
    Text *phrase = &phrases[next++ % COUNT_OF(phrases)];
    phrase->length = 0;
    va_list arguments;
    va_start(arguments, format);
    emuAppendList(phrase, format, arguments);
    va_end(arguments);
    return textOf(phrase);
}
