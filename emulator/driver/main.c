// cuemu: takes nvcc's command line, and builds a program whose kernels run on the CPU.
#include "driver/dependencies.h"
#include "driver/objects.h"
#include "driver/precompiled.h"
#include "driver/process.h"
#include "driver/translate.h"
#include "support/files.h"
#include "support/messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void writeOrPrint(const char *path, Text text) {
    if (!path) {
        fwrite(text.data, 1, text.length, stdout);
        return;
    }
    const char *draft = draftOf(path);
    writeFile(draft, text);
    publish(draft, path);
}

static const char *outputFor(const Options *options, const char *source) {
    if (options->output && options->goal != GOAL_DEPENDENCIES)
        return options->output;
    switch (options->goal) {
    case GOAL_PROGRAM:
        return "a.out";
    case GOAL_LIBRARY:
        return "a.a";
    case GOAL_DEVICE_LINK:
        return "a_dlink.o";
    default:
        return format("%s.o", stemOf(source));
    }
}

static void writeDependencies(const Options *options, Text rules, const char *source) {
    const char *path = options->dependencies.file, *output = outputFor(options, source);
    if (!path && options->goal == GOAL_DEPENDENCIES)
        path = options->output;
    else if (!path)
        path = format("%s%s.d", folderOf(output), stemOf(output));
    writeOrPrint(path, rules);
}

// Takes each source as far as the goal needs. Returns what there is to link, in the order given.
static Strings translateInputs(Toolchain toolchain, const Options *options) {
    Strings objects = {0};
    Text rules = emptyText();
    for (size_t i = 0; i < options->inputs.count; i++) {
        Input input = options->inputs.items[i];
        if (input.language == LANGUAGE_NONE) {
            if (!isFile(input.path))
                fail("cannot find %s", input.path);
            addItem(&objects, input.path);
            continue;
        }
        Unit unit = preprocess(toolchain, options, input);
        if (options->dependencies.wanted) {
            bool sharesFile = options->dependencies.file || options->goal == GOAL_PROGRAM ||
                              options->goal == GOAL_LIBRARY;
            rules = sharesFile ? rules : emptyText();
            addDependencyRule(&rules, outputFor(options, input.path), unit.source, unit.text,
                              options->dependencies);
            writeDependencies(options, rules, input.path);
        }
        if (options->goal == GOAL_DEPENDENCIES)
            continue;
        if (options->goal != GOAL_PREPROCESSED)
            rewrite(toolchain, options, &unit);
        if (options->goal == GOAL_PREPROCESSED || options->goal == GOAL_REWRITTEN) {
            writeOrPrint(options->output, unit.text);
            continue;
        }
        addItem(&objects,
                options->goal == GOAL_OBJECTS ? outputFor(options, input.path) : scratchPath(".o"));
        const char *object = objects.items[objects.count - 1];
        if (options->goal == GOAL_OBJECTS || options->goal == GOAL_LIBRARY)
            compileForLaterLink(toolchain, options, unit, object);
        else
            compile(toolchain, options, &unit, object);
    }
    return objects;
}

static int makeLibrary(Strings objects, const char *library) {
    Strings command = split("ar rcs", " ");
    const char *draft = draftOf(library);
    addItem(&command, draft);
    addItems(&command, objects);
    if (isFile(draft))
        unlink(draft); // ar would keep the members of an earlier build.
    int status = runCommand(command, NULL);
    if (status == 0)
        publish(draft, library);
    return status;
}

// Device code is host code here, so the ordinary link joins it and this object can be empty.
static void makeDeviceLinkObject(Toolchain toolchain, const Options *options) {
    Unit empty = {.language = LANGUAGE_CXX, .text = emptyText()};
    compile(toolchain, options, &empty, outputFor(options, ""));
}

static int makeProgram(Toolchain toolchain, const Options *options, Strings objects) {
    const char *program = outputFor(options, "");
    runTool(linkCommand(toolchain, options, objects), NULL, program);
    if (!options->run)
        return EXIT_SUCCESS;
    Strings command = {0};
    addItem(&command, strchr(program, '/') ? program : format("./%s", program));
    addItems(&command, options->runArguments);
    return runCommand(command, NULL);
}

// `cuemu --host g++ ...` is how a CMake project compiles its C and C++, and links.
static int runHostStep(char **argv, int argc) {
    Options options = {.hostCompiler = argv[2]};
    Strings words = {(const char **)argv + 2, (size_t)argc - 2};
    return runCommand(hostCommand(findToolchain(argv[0], &options), words), NULL);
}

// `cuemu --precompile EMPTY.cu` is a step of cuemu's own build.
static int runPrecompileStep(char **argv, int argc) {
    Options options = parseOptions(argc - 1, argv + 1);
    Toolchain toolchain = findToolchain(argv[0], &options);
    Unit unit = preprocess(toolchain, &options, options.inputs.items[0]);
    rewrite(toolchain, &options, &unit);
    storePrelude(toolchain, compileCommand(toolchain, &options, unit.language, unit.hasHooks),
                 unit.text);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc > 2 && equal(argv[1], "--host"))
        return runHostStep(argv, argc);
    if (argc > 2 && equal(argv[1], "--precompile"))
        return runPrecompileStep(argv, argc);
    Options options = parseOptions(argc, argv);
    echoCommands(options.verbose);
    Toolchain toolchain = findToolchain(argv[0], &options);
    Strings objects = translateInputs(toolchain, &options);
    if (options.goal == GOAL_PROGRAM)
        return makeProgram(toolchain, &options, objects);
    if (options.goal == GOAL_LIBRARY)
        return makeLibrary(objects, outputFor(&options, ""));
    if (options.goal == GOAL_DEVICE_LINK)
        makeDeviceLinkObject(toolchain, &options);
    return EXIT_SUCCESS;
}
