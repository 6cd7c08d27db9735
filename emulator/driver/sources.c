#include "driver/sources.h"

#include "driver/process.h"
#include "rewriter/emit.h"
#include "rewriter/lexer.h"
#include "rewriter/pasted.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/source.h"

#include <string.h>

typedef struct {
    const char *path, *copy;
    Source source;
    Tokens tokens;
} UserFile;

typedef struct {
    UserFile *items;
    size_t count;
} UserFiles;

static const char *findHeader(const char *name, const char *includer, Strings folders) {
    const char *path = *name == '/' ? name : format("%s%s", folderOf(includer), name);
    for (size_t i = 0; !isFile(path) && i < folders.count; i++)
        path = format("%s/%s", folders.items[i], name);
    return isFile(path) ? path : NULL;
}

// Returns the file's entry, which is added on first sight, or NULL and why.
static UserFile *load(UserFiles *files, const char *path, const char **problem) {
    for (size_t i = 0; i < files->count; i++)
        if (isSameFile(files->items[i].path, path))
            return &files->items[i];
    UserFile file = {.path = path};
    *problem = readSource(path, &file.source);
    if (*problem)
        return NULL;
    file.copy = scratchPath(".source");
    file.tokens = lexSource(file.source.text, path);
    reportPastedCharacters(file.tokens);
    APPEND(*files, file);
    return &files->items[files->count - 1];
}

static bool namesLocalHeader(const Token *token) {
    return token->kind == TOKEN_STRING && token->length > 2 && is(token - 1, "include") &&
           is(token - 2, "#");
}

// A header that is missing or unreadable is left to the compiler: an #if may skip it.
static void loadHeadersOf(UserFile file, UserFiles *files, Strings folders) {
    for (Token *token = file.tokens.first; token < file.tokens.end; token++) {
        if (!namesLocalHeader(token))
            continue;
        const char *name = copyBytes(token->text + 1, token->length - 2);
        const char *path = findHeader(name, file.path, folders), *problem;
        UserFile *header = path ? load(files, path, &problem) : NULL;
        if (header)
            replace(token, format("\"%s\"", header->copy));
    }
}

// The copies include each other, and each tells the compiler the name of its original.
static void writeCopy(UserFile file) {
    Text copy = emptyText();
    addString(&copy, format("#line 1 %s\n", quoted(file.path)));
    addString(&copy, emit(file.tokens).data);
    writeFile(file.copy, copy);
}

PreparedSource prepareSource(const char *path, Strings includeFolders) {
    int errorsBefore = errorCount();
    UserFiles files = {0};
    const char *problem = NULL;
    if (!load(&files, path, &problem))
        fail("cannot read %s: %s", path, problem);

    PreparedSource prepared = {0};
    bool needsCopies = false;
    for (size_t i = 0; i < files.count; i++) {
        loadHeadersOf(files.items[i], &files, includeFolders);
        addItem(&prepared.originals, files.items[i].path);
        needsCopies |= files.items[i].source.converted;
    }
    if (errorCount() > errorsBefore)
        return prepared;
    for (size_t i = 0; needsCopies && i < files.count; i++) {
        writeCopy(files.items[i]);
        addItem(&prepared.copies, files.items[i].copy);
    }
    prepared.path = needsCopies ? prepared.copies.items[0] : path;
    return prepared;
}
