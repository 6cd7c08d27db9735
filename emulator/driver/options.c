#include "driver/options.h"

#include "driver/cccl.h"
#include "driver/flags.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EMULATED_ARCHITECTURE = 800, OLDEST_ARCHITECTURE = 750, NEWEST_ARCHITECTURE = 9990 };
enum { LARGEST_OPTIONS_FILE = 16 << 20, DEEPEST_OPTIONS_FILE = 15 };

static bool isOneOf(const char *word, const char *choices) {
    return hasWord(choices, word, strlen(word));
}

static void addEach(Strings *list, const char *flag, Strings values) {
    for (size_t i = 0; i < values.count; i++) {
        addItem(list, flag);
        addItem(list, values.items[i]);
    }
}

static void addIncludeFolder(Options *options, const char *folder) {
    if (holdsCccl(folder)) {
        options->ccclFolder = folder;
        return;
    }
    // Makefiles often name the toolkit's headers, which would hide the emulator's.
    if (isFile(format("%s/crt/host_defines.h", folder)) ||
        isFile(format("%s/cuemu/abi.h", folder))) // Its own come anyway, and as system headers.
        return;
    addItem(&options->includeFolders, folder);
    addItem(&options->preprocessorFlags, "-I");
    addItem(&options->preprocessorFlags, folder);
}

static void addLibraries(Options *options, Strings names) {
    // The runtime holds the libraries that the emulator has. Using any other is refused at its
    // #include, so a Makefile that names one needlessly still works.
    const char *toolkit = "cudart cudart_static cudadevrt cuda nvToolsExt culibos cublas cublasLt "
                          "curand cufft nccl cusparse cusolver cudnn nvrtc cublas_static "
                          "cublasLt_static curand_static cufft_static nccl_static";
    for (size_t i = 0; i < names.count; i++)
        if (!isOneOf(names.items[i], toolkit))
            addItem(&options->linkerFlags, format("-l%s", names.items[i]));
}

static void addCompilerFlags(Options *options, const char *value) {
    Strings flags = split(value, startsWith(value, "-Wl,") ? " " : ", \"");
    for (size_t i = 0; i < flags.count; i++) {
        if (startsWith(flags.items[i], "-fsanitize="))
            failUsage("%s cannot be combined with the emulator's own checks", flags.items[i]);
        addItem(&options->compilerFlags, flags.items[i]);
    }
}

static void noteOldest(Options *options, int architecture) {
    if (options->oldestArchitecture == 0 || architecture < options->oldestArchitecture)
        options->oldestArchitecture = architecture;
}

// Reads sm_80, compute_90a or arch=compute_80,code=sm_80. The newest of several wins.
static void setArchitecture(Options *options, Flag flag) {
    if (isOneOf(flag.value, "native all all-major")) {
        noteOldest(options,
                   equal(flag.value, "native") ? NEWEST_ARCHITECTURE : OLDEST_ARCHITECTURE);
        return;
    }
    const char *underscore = strchr(flag.value, '_');
    long number = underscore ? strtol(underscore + 1, NULL, 10) : 0;
    if (number < 10 || number > 999)
        failUsage("%s expects an architecture such as sm_80, not '%s'", flag.name, flag.value);
    noteOldest(options, (int)number * 10);
    if (number * 10 > options->architecture)
        options->architecture = (int)number * 10;
}

static void setStandard(Options *options, const char *value) {
    const char *pluses = strstr(value, "++");
    if (!pluses || !isOneOf(pluses + 2, "98 03 0x 11 1y 14 1z 17 2a 20 2b 23"))
        failUsage("-std expects a C++ standard such as c++17, not '%s'", value);
    options->standard = pluses[2] == '2' ? value : NULL;
}

static Language namedLanguage(const char *name) {
    if (!isOneOf(name, "cu c++ c"))
        failUsage("-x expects cu, c++ or c, not '%s'", name);
    return equal(name, "cu") ? LANGUAGE_CUDA : equal(name, "c") ? LANGUAGE_C : LANGUAGE_CXX;
}

static bool isNonSystemForm(Flag flag) {
    return startsWith(flag.name, "-MM") || strstr(flag.name, "nonsystem");
}

// Words are quoted as in a shell.
static Strings wordsInFile(const char *path) {
    Text text, word = {0};
    const char *problem = readFile(path, LARGEST_OPTIONS_FILE, &text);
    if (problem)
        fail("cannot read %s: %s", path, problem);
    Strings words = {0};
    char quote = 0;
    for (const char *c = text.data; c <= text.data + text.length; c++) {
        if (!*c || (!quote && strchr(" \t\r\n", *c))) {
            if (word.length)
                addItem(&words, word.data);
            word = (Text){0};
        } else if (quote ? *c == quote : *c == '"' || *c == '\'') {
            quote = quote ? 0 : *c;
        } else {
            c += *c == '\\' && c[1] && quote != '\'';
            addChar(&word, *c);
        }
    }
    return words;
}

static void applyWords(Options *options, Strings words);

static void applyOptionsFile(Options *options, const char *path) {
    static int depth;
    if (++depth > DEEPEST_OPTIONS_FILE)
        failUsage("the options file %s includes itself", path);
    applyWords(options, wordsInFile(path));
    depth--;
}

static void applyFlag(Options *options, Flag flag) {
    Strings values = split(flag.value, ",");
    switch (flag.meaning) {
    case FLAG_IGNORED:
        break;
    case FLAG_NEEDS_TOOLKIT:
        failUsage("cuemu does not support %s: only nvcc makes code for a GPU", flag.name);
    case FLAG_HELP:
        printHelp();
        exit(EXIT_SUCCESS);
    case FLAG_VERSION:
        puts("cuemu " CUEMU_VERSION ", a CUDA emulator for CPUs");
        exit(EXIT_SUCCESS);
    case FLAG_PRINT_CCCL:
        if (!findCccl(options->ccclFolder))
            fail("this needs CCCL 2.8 or later, for Thrust and libcu++. Install it: %s",
                 howToInstallCccl);
        puts(findCccl(options->ccclFolder));
        exit(EXIT_SUCCESS);
    case FLAG_VERBOSE:
        options->verbose = true;
        break;
    case FLAG_FAST:
        options->fast = true;
        break;
    case FLAG_DEBUG:
        options->debug = true;
        break;
    case FLAG_OUTPUT:
        options->output = flag.value;
        break;
    case FLAG_COMPILE:
        options->goal = GOAL_OBJECTS;
        options->relocatable |= isOneOf(flag.name, "-dc --device-c");
        break;
    case FLAG_RELOCATABLE:
        options->relocatable = equal(flag.value, "true");
        break;
    case FLAG_RELAXED_CONSTEXPR:
        options->relaxedConstexpr = true;
        break;
    case FLAG_EXTENDED_LAMBDA:
        options->extendedLambda = true;
        break;
    case FLAG_MAKE_LIBRARY:
        options->goal = GOAL_LIBRARY;
        break;
    case FLAG_DEVICE_LINK:
        options->goal = GOAL_DEVICE_LINK;
        break;
    case FLAG_PREPROCESS:
        options->goal = GOAL_PREPROCESSED;
        break;
    case FLAG_REWRITE:
        options->goal = GOAL_REWRITTEN;
        break;
    case FLAG_RUN:
        options->run = true;
        break;
    case FLAG_RUN_ARGUMENTS:
        addItems(&options->runArguments, split(flag.value, ", "));
        break;
    case FLAG_OPTIONS_FILE:
        applyOptionsFile(options, flag.value);
        break;
    case FLAG_LANGUAGE:
        options->forcedLanguage = namedLanguage(flag.value);
        break;
    case FLAG_STANDARD:
        setStandard(options, flag.value);
        break;
    case FLAG_ARCHITECTURE:
        setArchitecture(options, flag);
        break;
    case FLAG_HOST_COMPILER:
        options->hostCompiler = flag.value;
        break;
    case FLAG_INCLUDE_FOLDER:
        for (size_t i = 0; i < values.count; i++)
            addIncludeFolder(options, isFolder(flag.value) ? flag.value : values.items[i]);
        break;
    case FLAG_PRE_INCLUDE:
        addEach(&options->preprocessorFlags, "-include", values);
        break;
    case FLAG_DEFINE:
        // nvcc reads -DA,B as two macros. A comma after an = is more likely part of the value.
        addEach(&options->preprocessorFlags, "-D",
                strchr(flag.value, '=') ? split(flag.value, "") : values);
        break;
    case FLAG_UNDEFINE:
        addEach(&options->preprocessorFlags, "-U", values);
        break;
    case FLAG_PER_THREAD_STREAM:
        if (!isOneOf(flag.value, "legacy null per-thread"))
            failUsage("%s expects legacy or per-thread, not '%s'", flag.name, flag.value);
        if (equal(flag.value, "per-thread"))
            addItem(&options->preprocessorFlags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
        break;
    case FLAG_FOR_COMPILER:
        addCompilerFlags(options, flag.value);
        break;
    case FLAG_FOR_LINKER:
        addEach(&options->linkerFlags, "-Xlinker", values);
        break;
    case FLAG_LIBRARY:
        addLibraries(options, values);
        break;
    case FLAG_LIBRARY_FOLDER:
        addEach(&options->linkerFlags, "-L", values);
        break;
    case FLAG_NO_WARNINGS:
        addItem(&options->compilerFlags, "-w");
        break;
    case FLAG_LIST_DEPENDENCIES:
    case FLAG_WRITE_DEPENDENCIES:
        if (flag.meaning == FLAG_LIST_DEPENDENCIES)
            options->goal = GOAL_DEPENDENCIES;
        options->dependencies.wanted = true;
        options->dependencies.omitSystemHeaders = isNonSystemForm(flag);
        break;
    case FLAG_DEPENDENCY_FILE:
        options->dependencies.file = flag.value;
        break;
    case FLAG_DEPENDENCY_TARGET:
        options->dependencies.target = flag.value;
        break;
    case FLAG_PHONY_TARGETS:
        options->dependencies.phonyTargets = true;
        break;
    }
}

static Language languageOf(const char *path, Language forced) {
    const char *extension = extensionOf(path);
    if (isOneOf(extension, ".o .obj .a .so") || strstr(baseName(path), ".so."))
        return LANGUAGE_NONE;
    if (forced != LANGUAGE_NONE)
        return forced;
    if (isOneOf(extension, ".cu .CU .Cu"))
        return LANGUAGE_CUDA;
    if (isOneOf(extension, ".cpp .cc .cxx .C"))
        return LANGUAGE_CXX;
    if (equal(extension, ".c"))
        return LANGUAGE_C;
    failUsage("cannot tell what %s is. Name CUDA source .cu, or pass -x cu", path);
}

static void checkOutput(const Options *options) {
    if (hasItem(options->compilerFlags, "-shared") && options->goal != GOAL_DEVICE_LINK)
        failUsage("cuemu does not support -shared. Build a program, or a static library with -lib");
    size_t sources = 0;
    for (size_t i = 0; i < options->inputs.count; i++)
        sources += options->inputs.items[i].language != LANGUAGE_NONE;
    bool linksInputs = options->goal == GOAL_PROGRAM || options->goal == GOAL_LIBRARY ||
                       options->goal == GOAL_DEVICE_LINK;
    if (!linksInputs && sources == 0)
        failUsage("no source file to compile");
    if (!options->output)
        return;
    if (!linksInputs && sources > 1)
        failUsage("-o names one output, but there are %zu source files", sources);
    for (size_t i = 0; i < options->inputs.count; i++)
        if (isSameFile(options->output, options->inputs.items[i].path))
            failUsage("-o %s would overwrite an input file", options->output);
    if (isOneOf(extensionOf(options->output), ".cu .cuh .c .h .cpp .hpp") &&
        isFile(options->output) && options->goal != GOAL_PREPROCESSED &&
        options->goal != GOAL_REWRITTEN)
        failUsage("-o %s would overwrite a source file", options->output);
}

static void applyWords(Options *options, Strings words) {
    for (int i = 0; i < (int)words.count; i++) {
        if (words.items[i][0] == '-')
            applyFlag(options, readFlag((int)words.count, (char **)words.items, &i));
        else
            APPEND(options->inputs, (Input){.path = words.items[i]});
    }
}

Options parseOptions(int argc, char **argv) {
    Options options = {0};
    applyWords(&options, (Strings){(const char **)argv + 1, (size_t)argc - 1});
    for (size_t i = 0; i < options.inputs.count; i++)
        options.inputs.items[i].language =
            languageOf(options.inputs.items[i].path, options.forcedLanguage);
    if (options.architecture == 0)
        options.architecture = EMULATED_ARCHITECTURE;
    options.debug &= !options.fast;
    checkOutput(&options);
    if (options.inputs.count == 0)
        failUsage("no input file");
    return options;
}
