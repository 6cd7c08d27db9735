// The rules are in rewriter/nvcc_*.c. This file tells them of the command line, and runs the host
// compiler for them.
#include "driver/nvcc_verdict.h"

#include "driver/process.h"
#include "rewriter/nvcc.h"
#include "support/files.h"

#include <string.h>

enum { NVCC_DEFAULT_ARCHITECTURE = 750, LARGEST_PRODUCT = 256 << 20 };

static Strings probeCommand(Toolchain toolchain, Options options) {
    Strings given = options.compilerFlags;
    options.compilerFlags = (Strings){0};
    for (size_t i = 0; i < given.count; i++) {
        const char *flag = given.items[i];
        if (!startsWith(flag, "-W") && !startsWith(flag, "-g") && !equal(flag, "-w") &&
            !startsWith(flag, "-fdiagnostics") && !startsWith(flag, "-pedantic"))
            addItem(&options.compilerFlags, flag);
    }
    options.debug = false;
    return compileCommand(toolchain, &options, LANGUAGE_CUDA, false);
}

static Text compileProbe(const NvccQuestion *question, Text source, ProbeKind kind) {
    const char *input = scratchPath(".ii"), *listing = scratchPath(".s");
    writeFile(input, source);
    Strings command = {0};
    addItems(&command, question->command);
    addItems(&command,
             split(kind == PROBE_ERRORS ? "-fsyntax-only -Wvla" : "-S -O0 -fno-lto -w", " "));
    addItem(&command, input);
    addItem(&command, "-o");
    addItem(&command, listing);
    Text answer;
    int status = runCommand(command, &answer);
    if (kind == PROBE_LISTING && (status != 0 || readFile(listing, LARGEST_PRODUCT, &answer)))
        return emptyText();
    return answer;
}

// An object that cannot be read, such as /dev/null, may hold anything.
static bool mayHoldMark(const char *object) {
    Text bytes;
    if (readFile(object, LARGEST_PRODUCT, &bytes))
        return true;
    for (const char *c = bytes.data; c < bytes.data + bytes.length; c += strlen(c) + 1)
        if (strstr(c, NVCC_MARK))
            return true;
    return false;
}

void warnOfNvccVerdict(Toolchain toolchain, const Options *options, const Unit *unit,
                       const char *object) {
    int oldest = options->oldestArchitecture;
    warnOfNvccRejections(&(NvccQuestion){
        .code = &unit->rewritten,
        .path = unit->source.path,
        .ownHeaders = toolchain.headers,
        .inclusions = unit->inclusions,
        .architecture = oldest ? oldest : NVCC_DEFAULT_ARCHITECTURE,
        .devicePass = unit->hasDevicePass ? options->architecture : 0,
        .hostPass = unit->hostPass,
        .relaxedConstexpr = options->relaxedConstexpr,
        .extendedLambda = options->extendedLambda,
        .preIncludes = hasItem(options->preprocessorFlags, "-include"),
        .withoutHooks = !unit->hasHooks,
        .mayHoldMark = mayHoldMark(object),
        .command = probeCommand(toolchain, *options),
        .compile = compileProbe,
    });
}
