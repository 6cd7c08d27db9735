#include "driver/toolchain.h"

#include "driver/process.h"
#include "runtime/compiler_flags.h"
#include "support/files.h"
#include "support/memory.h"
#include "support/messages.h"

#include <stdlib.h>
#include <string.h>

#define ADD(command, ...)                                                                          \
    do {                                                                                           \
        const char *words[] = {__VA_ARGS__};                                                       \
        addItems(command, (Strings){words, COUNT_OF(words)});                                      \
    } while (0)

// The headers and the runtime lie in ../lib/cuemu, both in a build folder and once installed.
static const char *findOwnFolder(const char *invokedAs) {
    const char *candidates[] = {"/proc/self/exe", findProgram(invokedAs)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        char *program = candidates[i] ? realpath(candidates[i], NULL) : NULL;
        if (!program)
            continue;
        const char *bin = folderOf(program);
        free(program);
        const char *folder = format("%slib/cuemu", folderOf(copyBytes(bin, strlen(bin) - 1)));
        if (isFile(format("%s/libcuemu_runtime.a", folder)))
            return folder;
    }
    fail("cannot find ../lib/cuemu beside this program. Keep bin/ and lib/ together, or link to "
         "cuemu instead of copying it");
}

// Makefiles give nvcc's -ccbin a folder or a C compiler as often as a C++ compiler.
static const char *asCxxCompiler(const char *name) {
    if (isFolder(name))
        return format("%s/g++", name);
    const char *folder = folderOf(name), *base = baseName(name), *gcc = strstr(base, "gcc");
    if (gcc)
        return format("%s%.*sg++%s", folder, (int)(gcc - base), base, gcc + strlen("gcc"));
    if (startsWith(base, "clang") && !strstr(base, "++"))
        return format("%sclang++%s", folder, base + strlen("clang"));
    return equal(base, "cc") ? format("%sc++", folder) : name;
}

static const char *findCompiler(const char *wanted) {
    if (wanted && *wanted) {
        const char *path = findProgram(wanted);
        path = findProgram(asCxxCompiler(wanted)) ? findProgram(asCxxCompiler(wanted)) : path;
        if (!path)
            fail("cannot find the host compiler %s", wanted);
        return path;
    }
    const char *usual[] = {CUEMU_BUILD_CXX, "c++", "g++", "clang++"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (findProgram(usual[i]))
            return findProgram(usual[i]);
    fail("cannot find a C++ compiler. Install g++ or clang++, or name one in CUEMU_CXX");
}

static bool isClang(const char *compiler) {
    if (equal(compiler, CUEMU_BUILD_CXX))
        return CUEMU_BUILD_CXX_IS_CLANG;
    Strings command = {0};
    ADD(&command, compiler, "--version");
    Text version;
    if (runCommand(command, &version) != 0)
        fail("%s does not work as a host compiler; cuemu needs g++ or clang++", compiler);
    return strstr(version.data, "clang") != NULL;
}

Toolchain findToolchain(const char *invokedAs, const Options *options) {
    const char *folder = findOwnFolder(invokedAs);
    const char *compiler =
        findCompiler(options->hostCompiler ? options->hostCompiler : getenv("CUEMU_CXX"));
    return (Toolchain){compiler, isClang(compiler), format("%s/include", folder),
                       format("%s/libcuemu_runtime.a", folder)};
}

// The headers need C++17.
static bool namesOldStandard(const char *flag) {
    return startsWith(flag, "-std=") && !strstr(flag, "++2");
}

static Strings commonCommand(Toolchain toolchain, const Options *options, Language language) {
    Strings command = {0};
    ADD(&command, toolchain.compiler, CUEMU_DEBUG_FLAG, "-fno-show-column");
    if (options->debug)
        ADD(&command, "-g3"); // With macros, so that `print TILE` works.
    if (language != LANGUAGE_C)
        ADD(&command, format("-std=%s", options->standard ? options->standard : "gnu++17"),
            "-Wno-register", "-Wformat");
    for (size_t i = 0; i < options->compilerFlags.count; i++) {
        const char *flag = options->compilerFlags.items[i];
        if (!startsWith(flag, "-Wl,") && !(namesOldStandard(flag) && language != LANGUAGE_C))
            ADD(&command, flag);
    }
    if (toolchain.isClang) // nvcc and gcc accept these, so courses use them.
        ADD(&command, "-fno-caret-diagnostics", "-Qunused-arguments", "-Wno-c++11-narrowing",
            "-Wno-parentheses-equality");
    else
        ADD(&command, "-fno-diagnostics-show-caret");
    return command;
}

Strings preprocessCommand(Toolchain toolchain, const Options *options, Language language,
                          Strings libraryFlags) {
    Strings command = commonCommand(toolchain, options, language);
    ADD(&command, "-E", "-D__CUEMU__", "-isystem", toolchain.headers);
    if (!options->debug) // Their stubs belong to no line.
        ADD(&command, "-include", "cuemu/inline_hooks.h");
    if (language == LANGUAGE_CUDA)
        ADD(&command, "-D__CUDACC__", format("-D__CUDA_ARCH_LIST__=%d", options->architecture),
            "-include", "cuemu/prelude.h");
    if (language == LANGUAGE_CUDA && options->debug)
        ADD(&command, "-D__CUDACC_DEBUG__", "-include", "cuemu/debugging.h");
    if (options->fast)
        ADD(&command, "-D__CUEMU_FAST__");
    if (options->relocatable)
        ADD(&command, "-D__CUDACC_RDC__");
    addItems(&command, libraryFlags);
    addItems(&command, options->preprocessorFlags);
    ADD(&command, "-U_FORTIFY_SOURCE", "-x", language == LANGUAGE_C ? "c" : "c++");
    return command;
}

static void addCodeFlags(Strings *command, Toolchain toolchain, bool withHooks, bool debug) {
    ADD(command, CUEMU_COMPILE_FLAGS, "-pipe");
    if (withHooks)
        ADD(command, CUEMU_HOOK_FLAGS);
    else
        ADD(command, CUEMU_FAST_FLAGS);
    if (toolchain.isClang)
        ADD(command, CUEMU_CLANG_FLAGS);
    else if (!withHooks)
        ADD(command, CUEMU_GCC_FAST_FLAGS);
    if (withHooks && toolchain.isClang)
        ADD(command, CUEMU_CLANG_HOOK_FLAGS);
    else if (withHooks)
        ADD(command, CUEMU_GCC_HOOK_FLAGS);
    if (debug)
        ADD(command, "-O0");
}

Strings compileCommand(Toolchain toolchain, const Options *options, Language language,
                       bool withHooks) {
    Strings command = commonCommand(toolchain, options, language);
    addCodeFlags(&command, toolchain, withHooks, options->debug);
    ADD(&command, "-c", "-x", language == LANGUAGE_C ? "cpp-output" : "c++-cpp-output");
    return command;
}

// An object from an earlier command has weak references (see objects.c), which would fetch nothing
// from an archive. So it needs the whole runtime.
static void addRuntime(Strings *command, Toolchain toolchain, bool whole) {
    if (toolchain.isClang)
        ADD(command, "-Qunused-arguments");
    if (whole)
        ADD(command, "-Wl,--whole-archive", toolchain.runtime, "-Wl,--no-whole-archive");
    else
        ADD(command, toolchain.runtime);
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long flags are split over lines.
    ADD(command, CUEMU_LINK_FLAGS);
    ADD(command, "-Wl,--wrap=" LINK_ADVICE_SYMBOL,
        "-Wl,--defsym=__wrap_" LINK_ADVICE_SYMBOL "=cuemuStartUp");
    // NOLINTEND(bugprone-suspicious-missing-comma)
    // These are for a debugger: see cuemu/debugging.h.
    ADD(command, "-Wl,--defsym=_Z9threadIdx=cuemuThreadIdx,--defsym=_Z8blockIdx=cuemuBlockIdx",
        "-Wl,--defsym=_Z8blockDim=cuemuBlockDim,--defsym=_Z7gridDim=cuemuGridDim");
}

Strings linkCommand(Toolchain toolchain, const Options *options, Strings objects) {
    Strings command = {0};
    ADD(&command, toolchain.compiler);
    addItems(&command, objects);
    addItems(&command, options->linkerFlags);
    addItems(&command, options->compilerFlags);
    bool hasEarlierObjects = options->linkerFlags.count > 0;
    for (size_t i = 0; i < options->inputs.count; i++)
        hasEarlierObjects |= options->inputs.items[i].language == LANGUAGE_NONE;
    addRuntime(&command, toolchain, hasEarlierObjects);
    return command;
}

Strings hostCommand(Toolchain toolchain, Strings given) {
    Strings command = {0};
    ADD(&command, given.items[0], CUEMU_DEBUG_FLAG);
    bool isCxx = hasItem(given, "-c") && !endsWith(given.items[given.count - 1], ".c");
    if (isCxx)
        ADD(&command, "-std=gnu++17", "-Wno-register");
    bool debug = hasItem(given, "-g");
    for (size_t i = 1; i < given.count; i++) {
        if (!(isCxx && namesOldStandard(given.items[i])))
            ADD(&command, given.items[i]);
        debug &= !startsWith(given.items[i], "-O") || equal(given.items[i], "-O0");
    }
    if (hasItem(given, "-c")) {
        ADD(&command, "-D__CUEMU__");
        addCodeFlags(&command, toolchain, true, debug);
    } else {
        addRuntime(&command, toolchain, true);
        ADD(&command, "-lstdc++", "-lm"); // A C compiler would leave them out.
    }
    return command;
}
