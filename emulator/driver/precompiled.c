// Parsing the prelude takes g++ longer than compiling most of a student's files does. So the build
// of cuemu stores it as a precompiled header, named after a hash of its text and the compiler's
// command. Anything that would change the outcome, such as a flag or a macro, changes the name.
#include "driver/precompiled.h"

#include "driver/process.h"
#include "support/files.h"

#include <stdint.h>
#include <string.h>

#define PRELUDE_START "# 0 \"<built-in>\"\n"
#define PRELUDE_END "# 0 \"<command-line>\" 2\n"

// A part of `text`, with no NUL of its own. Its data is NULL if there is no prelude.
static Text preludeIn(Text text) {
    char *start = strstr(text.data, PRELUDE_START);
    char *inside = start ? strstr(start, "/cuemu/prelude.h\" 1") : NULL;
    char *end = inside ? strstr(inside, PRELUDE_END) : NULL;
    return end ? (Text){start, (size_t)(end - start) + strlen(PRELUDE_END)} : (Text){0};
}

static uint64_t addToHash(uint64_t hash, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3; // FNV-1a
    return hash;
}

// System headers draw no warnings, so the usual flags for those make no difference.
static const char *storedPath(Toolchain toolchain, Strings command, Text prelude) {
    uint64_t hash = addToHash(0xcbf29ce484222325, prelude.data, prelude.length);
    for (size_t i = 0; i < command.count; i++) {
        const char *word = command.items[i];
        if (!hasWord("-w -Wall -Wextra -Werror", word, strlen(word)))
            hash = addToHash(hash, word, strlen(word) + 1);
    }
    return format("%sprecompiled/%016llx.gch", folderOf(toolchain.runtime),
                  (unsigned long long)hash);
}

void storePrelude(Toolchain toolchain, Strings command, Text text) {
    Text prelude = preludeIn(text), messages;
    if (!prelude.data)
        return;
    const char *input = scratchPath(".ii"), *path = storedPath(toolchain, command, prelude);
    const char *draft = draftOf(path);
    writeFile(input, prelude);
    addItems(&command, split("-fpreprocessed -x c++-header -o", " "));
    addItem(&command, draft);
    addItem(&command, input);
    if (runCommand(command, &messages) == 0)
        publish(draft, path);
}

bool useStoredPrelude(Toolchain toolchain, Strings command, Text *text) {
    Text prelude = preludeIn(*text);
    const char *path = storedPath(toolchain, command, prelude);
    if (!prelude.data || !isFile(path))
        return false;
    size_t start = (size_t)(prelude.data - text->data), end = start + prelude.length;
    Text shorter = emptyText();
    addBytes(&shorter, text->data, start);
    addString(&shorter, format("#pragma GCC pch_preprocess %s\n", quoted(path)));
    addString(&shorter, "# 0 \"<command-line>\"\n");
    addBytes(&shorter, text->data + end, text->length - end);
    *text = shorter;
    return true;
}
