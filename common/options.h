// The command line. A program names the options that it takes, with their defaults:
//
//     Options opt = parseOptions(argc, argv, "Adds two vectors.", "--n 16M|50000 --block 256");
//
// A default after a bar is for the emulator, which is far slower than a GPU.
#pragma once

#include <limits.h>

#include "back_end.h"
#include "json_output.h"
#include "option_values.h"

enum { MAX_REPEAT = 1000 };

typedef struct {
    size_t n, nx, ny, m, k;
    dim3 block;
    unsigned seed;
    int repeat, device;
    bool json;
    size_t nz;
    int radius;
    const char *input, *output; // NULL unless given
    int heads;
} Options;

typedef struct {
    const char *name, *value, *meaning;
} OptionKind;

static const OptionKind optionKinds[] = {
    {"--m", "SIZE", "rows of the result"},
    {"--n", "SIZE", "the problem size"},
    {"--k", "SIZE", "the inner dimension"},
    {"--nx", "SIZE", "columns"},
    {"--ny", "SIZE", "rows"},
    {"--nz", "SIZE", "layers"},
    {"--radius", "N", "a filter's reach on each side"},
    {"--heads", "N", "heads of attention, in all sequences together"},
    {"--input", "FILE", "read the input from this file"},
    {"--output", "FILE", "write the result to this file"},
    {"--block", "SHAPE", "threads in a block"},
    {"--seed", "N", "chooses the random input"},
    {"--repeat", "N", "timed runs of each kernel"},
    {"--device", "N", "which GPU to use"},
    {"--json", "", "print the results as JSON, and all other text to stderr"},
};
enum { OPTION_KINDS = sizeof optionKinds / sizeof optionKinds[0], DEFAULT_LENGTH = 32 };

static inline bool hasDefault(const OptionKind *kind) {
    return kind->value[0] && strcmp(kind->value, "FILE") != 0;
}

// Returns whether the program takes this option, and copies its default to `value`.
static inline bool findDefault(const char *defaults, const char *name, char *value) {
    size_t length = strlen(name);
    const char *at = strstr(defaults, name);
    while (at && at[length] != ' ' && at[length] != '\0') // --n is not --nx
        at = strstr(at + length, name);
    if (!at) {
        snprintf(value, DEFAULT_LENGTH, "0");
        return strcmp(name, "--device") == 0; // Every program takes it.
    }
    at += length + strspn(at + length, " ");
    if (onEmulator() && at[strcspn(at, " |")] == '|')
        at += strcspn(at, "|") + 1;
    snprintf(value, DEFAULT_LENGTH, "%.*s", (int)strcspn(at, " |"), at);
    return true;
}

static inline void printHelp(const char *program, const char *about, const char *defaults) {
    printf("usage: %s [OPTION]...\n%s\n\n", program, about);
    bool takesSize = false;
    for (const OptionKind *kind = optionKinds; kind < optionKinds + OPTION_KINDS; kind++) {
        char value[DEFAULT_LENGTH];
        if (!findDefault(defaults, kind->name, value))
            continue;
        printf("  %-8s %-6s %s", kind->name, kind->value, kind->meaning);
        if (hasDefault(kind))
            printf(" (default %s)", value);
        printf("\n");
        takesSize |= strcmp(kind->value, "SIZE") == 0;
    }
    printf("  %-15s show this text\n\n", "--help");
    if (takesSize)
        printf("Write a SIZE like 1000, 1e6, 16M, 2^24, 2^24-3 or '1<<24'.\n");
    printf("Exit codes: 0 verified, 1 wrong result or CUDA error, 2 bad usage, 77 skipped.\n");
}

static inline void setOption(Options *opt, const char *name, const char *text,
                             const char *defaultText) {
    if (strcmp(name, "--block") == 0)
        opt->block = blockOption(text, defaultText);
    else if (strcmp(name, "--seed") == 0)
        opt->seed = (unsigned)numberOption(name, text, 0, UINT_MAX);
    else if (strcmp(name, "--repeat") == 0)
        opt->repeat = (int)numberOption(name, text, 1, MAX_REPEAT);
    else if (strcmp(name, "--device") == 0)
        opt->device = (int)numberOption(name, text, 0, INT_MAX);
    else if (strcmp(name, "--radius") == 0)
        opt->radius = (int)numberOption(name, text, 1, INT_MAX);
    else if (strcmp(name, "--heads") == 0)
        opt->heads = (int)numberOption(name, text, 1, INT_MAX);
    else if (strcmp(name, "--input") == 0)
        opt->input = text;
    else if (strcmp(name, "--output") == 0)
        opt->output = text;
    else {
        size_t *size = strcmp(name, "--nx") == 0   ? &opt->nx
                       : strcmp(name, "--ny") == 0 ? &opt->ny
                       : strcmp(name, "--nz") == 0 ? &opt->nz
                       : strcmp(name, "--m") == 0  ? &opt->m
                       : strcmp(name, "--k") == 0  ? &opt->k
                                                   : &opt->n;
        *size = numberOption(name, text, 1, LARGEST_SIZE);
    }
}

// Sizes that are fine alone can still overflow together.
static inline void checkOptionsTogether(const Options *opt) {
    const size_t shapes[][2] = {
        {opt->nx, opt->ny}, {opt->m, opt->n}, {opt->m, opt->k}, {opt->k, opt->n}};
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++)
        if (cappedProduct(shapes[i][0], shapes[i][1]) > LARGEST_SIZE)
            exitWith(PRIMER_BAD_USAGE, "a %zu x %zu matrix is too large. Use smaller sizes.",
                     shapes[i][0], shapes[i][1]);
    if (cappedProduct(opt->nx * opt->ny, opt->nz) > LARGEST_SIZE)
        exitWith(PRIMER_BAD_USAGE, "a %zu x %zu x %zu volume is too large. Use smaller sizes.",
                 opt->nx, opt->ny, opt->nz);
}

static inline Options parseOptions(int argc, char **argv, const char *about, const char *defaults) {
    const char *program = strrchr(argv[0], '/') ? strrchr(argv[0], '/') + 1 : argv[0];
    Options opt = {};
    char defaultText[DEFAULT_LENGTH];
    for (const OptionKind *kind = optionKinds; kind < optionKinds + OPTION_KINDS; kind++)
        if (hasDefault(kind) && findDefault(defaults, kind->name, defaultText))
            setOption(&opt, kind->name, defaultText, defaultText);

    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            printHelp(program, about, defaults);
            exit(0);
        }
        size_t length = strcspn(argv[i], "=");
        const OptionKind *kind = optionKinds;
        while (kind < optionKinds + OPTION_KINDS &&
               (strlen(kind->name) != length || strncmp(kind->name, argv[i], length) != 0))
            kind++;
        if (kind == optionKinds + OPTION_KINDS || !findDefault(defaults, kind->name, defaultText))
            exitWith(PRIMER_BAD_USAGE, "unknown option '%s'. --help lists the options.", argv[i]);

        const char *text = argv[i][length] == '=' ? argv[i] + length + 1 : NULL;
        if (!kind->value[0] && text)
            exitWith(PRIMER_BAD_USAGE, "%s takes no value.", kind->name);
        else if (!kind->value[0])
            opt.json = true;
        else if (!text && i + 1 == argc)
            exitWith(PRIMER_BAD_USAGE, "%s needs a value, as in %s %s.", kind->name, kind->name,
                     hasDefault(kind) ? defaultText : kind->value);
        else
            setOption(&opt, kind->name, text ? text : argv[++i], defaultText);
    }
    checkOptionsTogether(&opt);
    if (opt.json)
        startJson(program);
    return opt;
}
