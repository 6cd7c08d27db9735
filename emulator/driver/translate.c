#include "driver/translate.h"

#include "driver/cccl.h"
#include "driver/compiler_output.h"
#include "driver/nvcc_verdict.h"
#include "driver/precompiled.h"
#include "driver/process.h"
#include "rewriter/architecture.h"
#include "rewriter/lexer.h"
#include "rewriter/rewrite.h"
#include "rewriter/unsupported.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PREPROCESSED = 64 << 20 };

typedef struct {
    const char *program, *draft, *output;
    int status;
    Text messages;
} ToolRun;

static ToolRun tryTool(Strings command, const char *input, const char *output) {
    ToolRun run = {.program = command.items[0], .draft = draftOf(output), .output = output};
    if (input)
        addItem(&command, input);
    addItem(&command, "-o");
    addItem(&command, run.draft);
    run.status = runCommand(command, &run.messages);
    return run;
}

static void acceptRun(ToolRun run) {
    relayCompilerOutput(run.messages);
    if (run.status > 128)
        fail("%s was ended by signal %d", run.program, run.status - 128);
    if (run.status != 0)
        exit(EXIT_FAILURE);
    publish(run.draft, run.output);
}

void runTool(Strings command, const char *input, const char *output) {
    acceptRun(tryTool(command, input, output));
}

static Text readPreprocessed(const char *path, const Unit *unit) {
    Text text;
    const char *problem = readFile(path, LARGEST_PREPROCESSED, &text);
    if (problem)
        fail("cannot read %s after preprocessing: %s", unit->source.originals.items[0], problem);
    return text;
}

// Only the preprocessor can tell which headers a file includes, so a file that turns out to need
// CCCL goes through it again. Returns the flags for that, and sets `folder` if there are any.
static Strings preprocessWithCccl(Toolchain toolchain, const Options *options, Unit *unit,
                                  const char **folder) {
    for (unsigned parts = 0;;) {
        Strings flags = ccclFlags(*folder, parts);
        ToolRun run = tryTool(preprocessCommand(toolchain, options, unit->language, flags),
                              unit->source.path, scratchPath(".ii"));
        unit->text = run.status == 0 ? readPreprocessed(run.draft, unit) : emptyText();
        unsigned needed =
            run.status == 0 ? ccclPartsUsed(unit->text) : ccclPartsMissed(run.messages);
        if (!(needed & ~parts) || !(*folder = findCccl(options->ccclFolder))) {
            acceptRun(run);
            return flags;
        }
        parts |= needed;
    }
}

static bool mentionsArchitecture(const char *path) {
    Text text;
    if (readFile(path, LARGEST_PREPROCESSED, &text) || !strstr(text.data, "__CUDA_ARCH__"))
        return false;
    Strings lines = split(text.data, "\r\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i] + strspn(lines.items[i], " \t");
        if (!startsWith(line, "//") && strstr(line, "__CUDA_ARCH__"))
            return true;
    }
    return false;
}

static bool needsDevicePass(const Unit *unit, Inclusions inclusions) {
    for (size_t i = 0; i < inclusions.count; i++)
        if (!inclusions.items[i].isSystem && mentionsArchitecture(inclusions.items[i].file))
            return true;
    return mentionsArchitecture(unit->source.path);
}

Unit preprocess(Toolchain toolchain, const Options *options, Input input) {
    Unit unit = {.language = input.language,
                 .source = prepareSource(input.path, options->includeFolders)};
    if (!unit.source.path)
        exit(EXIT_FAILURE);
    const char *cccl = NULL;
    Strings libraryFlags = preprocessWithCccl(toolchain, options, &unit, &cccl);
    unit.inclusions = inclusionsIn(unit.text);
    Inclusions inclusions = screenCccl(unit.inclusions, cccl);
    if (errorCount() > 0 || refuseToolkitHeaders(inclusions, toolchain.headers))
        exit(EXIT_FAILURE);
    if (unit.language != LANGUAGE_CUDA || !needsDevicePass(&unit, inclusions))
        return unit;

    unit.hasDevicePass = true;
    unit.hostPass = unit.text;
    Strings command = preprocessCommand(toolchain, options, unit.language, libraryFlags);
    addItem(&command, format("-D__CUDA_ARCH__=%d", options->architecture));
    addItem(&command, "-w"); // The first pass has shown the warnings.
    const char *devicePass = scratchPath(".ii");
    runTool(command, unit.source.path, devicePass);
    if (!mergeDevicePass(&unit.text, readPreprocessed(devicePass, &unit)))
        exit(EXIT_FAILURE);
    return unit;
}

// Only a hook can let another thread run while one polls a flag, or count an access.
static bool needsHooks(Text preprocessed) {
    Tokens tokens = lexPreprocessed(preprocessed);
    for (const Token *token = tokens.first; token < tokens.end; token++)
        if (!token->inSystemHeader && token->kind == TOKEN_WORD &&
            isAny(token, "volatile atomic atomic_ref cuemuCountersStart") &&
            !isAny(token - 1, "asm __asm __asm__"))
            return true;
    return false;
}

void rewrite(Toolchain toolchain, const Options *options, Unit *unit) {
    unit->hasHooks = !options->fast || needsHooks(unit->text);
    RewriteOptions rewriteOptions = {options->relocatable, options->relaxedConstexpr,
                                     toolchain.isClang, !unit->hasHooks, options->debug};
    if (unit->language != LANGUAGE_CUDA)
        return;
    if (!rewriteCuda(unit->text, rewriteOptions, &unit->rewritten))
        exit(EXIT_FAILURE);
    unit->text = unit->rewritten.text;
}

// The hooks keep only the lower 16 bytes of a vector register: see cuemu/inline_hooks.h.
static bool choosesInstructions(Text text) {
    const char *signs[] = {"target(\"", "target (\"", "target \"", "__target__", "target_clones"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text.data, signs[i]))
            return true;
    return false;
}

static ToolRun tryCompiler(Strings command, Text text, const char *object) {
    const char *input = scratchPath(".ii");
    writeFile(input, text);
    Strings copy = {0};
    addItems(&copy, command);
    return tryTool(copy, input, object);
}

// As after an upgrade of g++, which reads only its own version's precompiled headers.
static bool refusedPrelude(ToolRun run) {
    const char *said = run.messages.data;
    return run.status != 0 && (strstr(said, "PCH") || strstr(said, "internal compiler error"));
}

void compile(Toolchain toolchain, const Options *options, const Unit *unit, const char *object) {
    Strings command = compileCommand(toolchain, options, unit->language, unit->hasHooks);
    if (!toolchain.isClang && choosesInstructions(unit->text))
        addItem(&command, "-fno-ipa-ra");
    Text text = unit->text;
    bool shortened = useStoredPrelude(toolchain, command, &text);
    ToolRun run = tryCompiler(command, text, object);
    acceptRun(shortened && refusedPrelude(run) ? tryCompiler(command, unit->text, object) : run);
    if (unit->language == LANGUAGE_CUDA)
        warnOfNvccVerdict(toolchain, options, unit, object);
}
