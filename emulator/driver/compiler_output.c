// The compiler saw rewritten code, so it is asked for neither columns nor quotes. Each message gets
// the user's own line here instead, and a complaint about a part of CUDA becomes a refusal.
#include "driver/compiler_output.h"

#include "driver/atomic_errors.h"
#include "driver/cccl.h"
#include "rewriter/unsupported.h"
#include "support/memory.h"
#include "support/messages.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Place place;
    const char *text; // NULL if the line is not an error or a warning.
} Message;

// For a line of the form FILE:NUMBER, then the separator, then the text.
static Message splitAt(const char *line, const char *separator) {
    const char *end = strstr(line, separator), *number = end;
    while (number && number > line && number[-1] >= '0' && number[-1] <= '9')
        number--;
    if (number == end || number <= line + 1 || number[-1] != ':')
        return (Message){0};
    const char *file = copyBytes(line, (size_t)(number - line - 1));
    return (Message){{file, (int)strtol(number, NULL, 10)}, end + strlen(separator)};
}

static Message parseMessage(const char *line) {
    static const char *const severities[] = {": fatal error: ", ": error: ", ": warning: "};
    Message message = {0};
    for (size_t i = 0; !message.text && i < COUNT_OF(severities); i++)
        message = splitAt(line, severities[i]);
    return message;
}

static const char *firstQuoted(const char *text) {
    const char *open = strchr(text, '\'');
    return open ? copyBytes(open + 1, strcspn(open + 1, "'")) : "";
}

static const char *missingHeader(const char *text) {
    const char *gccEnding = strstr(text, ": No such file");
    if (gccEnding)
        return copyBytes(text, (size_t)(gccEnding - text));
    return strstr(text, "' file not found") ? firstQuoted(text) : "";
}

static const char *unknownName(const char *text) {
    if (strstr(text, "has no member named ")) // gcc names the class first.
        text = strstr(text, "has no member named ");
    static const char *const phrases[] = {
        "was not declared",
        "has not been declared",
        "does not name a type",
        "is not a member of",
        "that depend on a template parameter", // gcc
        "undeclared identifier",
        "unknown type name",
        "no member named",
        "no template named",
        "no type named", // clang
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strstr(text, phrases[i]))
            return firstQuoted(text);
    return "";
}

// CUB is cuemu's own, so a name that it lacks may well be right.
static const char *missingPartOfCub(const char *text) {
    const char *name =
        strstr(text, "does not name a template") ? firstQuoted(text) : unknownName(text);
    bool isInCub = strstr(text, "'cub'") || strstr(text, "'cub::") || strstr(text, " cub::");
    return *name && isInCub ? format("this part of CUB (%s)", name) : NULL;
}

// Whether the compiler suggests a runtime name that differs only in case, or in a letter or two.
static bool looksMisspelled(const char *text) {
    const char *name = unknownName(text), *suggestion = strstr(text, "did you mean ");
    if (!suggestion || !startsWith(name, "cuda"))
        return false;
    const char *other = firstQuoted(suggestion);
    size_t left = strlen(name), right = strlen(other);
    for (; left && right && tolower(*name) == tolower(*other); name++, other++)
        left--, right--;
    while (left && right && tolower(name[left - 1]) == tolower(other[right - 1]))
        left--, right--;
    return left <= 2 && right <= 2 && !isupper(*name); // A capital begins another word: Get, Set.
}

static const char *missingFeature(const char *text) {
    const char *feature = featureOfHeader(missingHeader(text));
    if (!feature && !looksMisspelled(text))
        feature = featureOfName(unknownName(text));
    return feature ? feature : missingPartOfCub(text);
}

// Code from older books. CUDA's headers lack these too, so a GPU would not help.
static bool explainTextureReference(Message message) {
    const char *name = unknownName(message.text);
    bool isTemplate = strstr(message.text, "no template named") ||
                      (equal(name, "texture") && strstr(message.text, "does not name a type"));
    if (!(isTemplate && (equal(name, "texture") || equal(name, "surface"))) &&
        !startsWith(name, "cudaBindTexture") &&
        !hasWord("cudaUnbindTexture cudaBindSurfaceToArray textureReference surfaceReference "
                 "cudaGetTextureReference",
                 name, strlen(name)))
        return false;
    errorAt(message.place,
            "make a cudaTextureObject_t with cudaCreateTextureObject, pass it to the kernel, and "
            "name the type in each fetch: `tex1Dfetch<float>(object, i)`.",
            "CUDA 12 removed texture and surface references (%s), so nvcc rejects this too", name);
    return true;
}

static const char *hintFor(const char *text) {
    const char *name = unknownName(text), *header = missingHeader(text);
    if (startsWith(header, "helper_") || startsWith(header, "cutil"))
        return "this header comes with NVIDIA's samples, not with CUDA. Pass its folder with -I.";
    if (hasWord("_global_ _device_ _host_ _shared_ _constant_", name, strlen(name)))
        return format("write _%s_, with two underscores on each side.", name);
    if (equal(name, "_syncthreads") || equal(name, "syncthreads") || equal(name, "__syncthread"))
        return "write __syncthreads(), with two underscores in front.";
    if (hasWord("__shfl __shfl_up __shfl_down __shfl_xor __ballot __any __all", name, strlen(name)))
        return format("CUDA has replaced it with %s_sync, whose first argument is a mask of "
                      "lanes, such as 0xffffffff.",
                      name);
    if ((equal(name, "cuda") || equal(name, "thrust")) && !findCccl(NULL))
        return format("this needs CCCL. Install it with `%s`.", howToInstallCccl);
    bool isMemberOfCuda = strstr(text, "no member named ") &&
                          (startsWith(firstQuoted(text), "cuda") || strstr(text, " in 'cuda"));
    if (isMemberOfCuda || startsWith(name, "cuda") || startsWith(name, "__") ||
        startsWith(name, "atomic"))
        return format("check the spelling. If it is right, cuemu does not support %s.", name);
    return NULL;
}

// Lines that describe only what the rewriter added.
static bool isNoise(const char *line) {
    return endsWith(line, ": In lambda function:") || startsWith(line, "collect2: ") ||
           strstr(line, "linker command failed") || equal(line, "compilation terminated.");
}

// The lines after this one, up to the next error or warning.
static const char *notesAfter(Strings lines, size_t index) {
    Text notes = emptyText();
    for (size_t i = index + 1; i < lines.count && !parseMessage(lines.items[i]).text; i++)
        addString(&notes, format("%s\n", lines.items[i]));
    return notes.data;
}

// A template of cuemu's refuses by static_assert. g++ names the user's call before the error, and
// clang in the last of the notes after it.
static bool explainRefusedTemplate(Strings lines) {
    const char *opening = "cuemu does not support ", *feature = NULL;
    Place call = {NULL, 0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        Message step =
            splitAt(line, feature ? ": note: in instantiation" : ":   required from here");
        if (step.text)
            call = step.place;
        if (!strstr(line, ": error: "))
            continue;
        if (feature || !strstr(line, opening))
            break;
        feature = strstr(line, opening) + strlen(opening);
    }
    if (feature && call.file)
        refuseAt(call, copyBytes(feature, strcspn(feature, "\"")));
    return feature && call.file;
}

void relayCompilerOutput(Text output) {
    bool isBuiltInMismatch = false; // Its notes would list every overload in our headers.
    Place latest = {"", 0};
    Strings lines = split(output.data, "\n");
    if (explainRefusedTemplate(lines))
        return;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        Message message = parseMessage(line);
        if (!message.text) {
            if (!isNoise(line) && !isBuiltInMismatch)
                fprintf(stderr, "%s\n", line);
            if (endsWith(line, "undefined reference to `main'"))
                fputs("  hint: no file has a main function. Add the file that does, or compile "
                      "this one alone with -c.\n",
                      stderr);
            continue;
        }
        // g++ follows an ambiguous call with an error for each overload that nearly fits.
        bool isRepeat = isBuiltInMismatch && message.place.line == latest.line &&
                        equal(message.place.file, latest.file) &&
                        startsWith(message.text, "invalid conversion");
        latest = message.place;
        isBuiltInMismatch =
            isRepeat || (strstr(line, ": error: ") &&
                         explainAtomicError(message.place, message.text, notesAfter(lines, i)));
        if (isBuiltInMismatch)
            continue;
        if (explainMissingCccl(message.place, missingHeader(message.text)) ||
            explainTextureReference(message))
            return;
        const char *feature = missingFeature(message.text);
        if (feature) {
            refuseAt(message.place, feature);
            return; // The errors after it only follow from it.
        }
        fprintf(stderr, "%s\n", line);
        quoteLine(message.place);
        if (hintFor(message.text))
            fprintf(stderr, "  hint: %s\n", hintFor(message.text));
    }
}
