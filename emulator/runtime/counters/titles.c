// Only what differs is shown, so a kernel with no namesake goes by its bare name.
#include "counters/titles.h"

#include "counters/shapes.h"

typedef struct {
    const char *text;
    size_t length;
} TemplateArgument;

// A signature ends in "[with T = float; int N = 4]" from g++, and "[T = float, N = 4]" from
// clang++.
static const char *argumentsOf(const Kernel *kernel) {
    const char *signature = kernel->source->signature;
    const char *open = signature ? strstr(signature, " = ") : NULL;
    while (open && open > signature && *open != '[')
        open--;
    return open ? open + 1 : "";
}

// Reads the next "N = 4", or returns false at the end of the list.
static bool readArgument(const char **list, TemplateArgument *argument) {
    const char *end = strstr(*list, " = "), *start = end;
    if (!end)
        return false;
    while (start > *list && start[-1] != ' ')
        start--;
    for (int depth = 0; *end && (depth > 0 || !strchr(";,]", *end)); end++)
        depth += (strchr("<([{", *end) != NULL) - (strchr(">)]}", *end) != NULL);
    *argument = (TemplateArgument){start, (size_t)(end - start)};
    *list = end;
    return true;
}

static bool hasArgument(const Kernel *kernel, TemplateArgument wanted) {
    TemplateArgument own;
    for (const char *list = argumentsOf(kernel); readArgument(&list, &own);)
        if (own.length == wanted.length && memcmp(own.text, wanted.text, own.length) == 0)
            return true;
    return false;
}

static bool isNamesake(const Kernel *kernel, const Kernel *other) {
    return other != kernel && other->counters.launches &&
           strcmp(other->source->name, kernel->source->name) == 0;
}

static bool setsApart(const Kernel *kernel, TemplateArgument argument) {
    for (size_t i = 0; i < emuKernels.count; i++)
        if (isNamesake(kernel, emuKernels.items[i]) && !hasArgument(emuKernels.items[i], argument))
            return true;
    return false;
}

// An overload, a kernel of another namespace, or an instance for a lambda that prints alike.
static bool hasTwin(const Kernel *kernel) {
    for (size_t i = 0; i < emuKernels.count; i++)
        if (isNamesake(kernel, emuKernels.items[i]) &&
            strcmp(argumentsOf(emuKernels.items[i]), argumentsOf(kernel)) == 0)
            return true;
    return false;
}

static const Shape *firstShapeOf(const Kernel *kernel) {
    for (size_t i = 0; i < emuShapes.count; i++)
        if (emuShapes.items[i].kernel == kernel)
            return &emuShapes.items[i];
    return NULL;
}

void emuAppendTitle(Text *text, const Kernel *kernel) {
    emuAppend(text, "kernel %s", kernel->source->name);
    unsigned shown = 0;
    TemplateArgument argument;
    for (const char *list = argumentsOf(kernel); readArgument(&list, &argument);)
        if (setsApart(kernel, argument))
            emuAppend(text, "%s%.*s", shown++ ? ", " : " [", (int)argument.length, argument.text);
    const Shape *first = firstShapeOf(kernel);
    if (first && hasTwin(kernel))
        emuAppend(text, "%slaunched at %s", shown++ ? ", " : " [",
                  emuPlace(emuLocate(first->launchedAt)));
    if (shown)
        emuAppend(text, "]");
}
