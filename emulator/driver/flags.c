#include "driver/flags.h"

#include "support/memory.h"
#include "support/messages.h"

#include <stdio.h>
#include <string.h>

typedef enum {
    NO_VALUE,
    VALUE,       // -arch sm_80, or -arch=sm_80
    GLUED_VALUE, // The same, and also -Iinclude
} ValueForm;

static const struct {
    const char *names;
    ValueForm form;
    FlagMeaning meaning;
} knownFlags[] = {
    {"-h --help", NO_VALUE, FLAG_HELP},
    {"-V --version", NO_VALUE, FLAG_VERSION},
    {"-v --verbose", NO_VALUE, FLAG_VERBOSE},
    {"--print-cccl", NO_VALUE, FLAG_PRINT_CCCL},
    {"--fast", NO_VALUE, FLAG_FAST},
    {"-G --device-debug", NO_VALUE, FLAG_DEBUG},
    {"-o --output-file", VALUE, FLAG_OUTPUT},
    {"-c --compile -dc --device-c -dw --device-w", NO_VALUE, FLAG_COMPILE},
    {"-rdc --relocatable-device-code", VALUE, FLAG_RELOCATABLE},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", NO_VALUE, FLAG_RELAXED_CONSTEXPR},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", NO_VALUE,
     FLAG_EXTENDED_LAMBDA},
    {"-lib --lib", NO_VALUE, FLAG_MAKE_LIBRARY},
    {"-dlink --device-link", NO_VALUE, FLAG_DEVICE_LINK},
    {"-E --preprocess", NO_VALUE, FLAG_PREPROCESS},
    {"-cuda --cuda", NO_VALUE, FLAG_REWRITE},
    {"-run --run", NO_VALUE, FLAG_RUN},
    {"-run-args --run-args", VALUE, FLAG_RUN_ARGUMENTS},
    {"-optf --options-file", VALUE, FLAG_OPTIONS_FILE},
    {"-x --x", VALUE, FLAG_LANGUAGE},
    {"-std --std", VALUE, FLAG_STANDARD},
    {"-arch --gpu-architecture -gencode --generate-code", VALUE, FLAG_ARCHITECTURE},
    {"-ccbin --compiler-bindir", VALUE, FLAG_HOST_COMPILER},
    {"-I --include-path", GLUED_VALUE, FLAG_INCLUDE_FOLDER},
    {"-isystem --system-include", VALUE, FLAG_INCLUDE_FOLDER},
    {"-include --pre-include", VALUE, FLAG_PRE_INCLUDE},
    {"-D --define-macro", GLUED_VALUE, FLAG_DEFINE},
    {"-U --undefine-macro", GLUED_VALUE, FLAG_UNDEFINE},
    {"-default-stream --default-stream", VALUE, FLAG_PER_THREAD_STREAM},
    {"-Xcompiler --compiler-options", VALUE, FLAG_FOR_COMPILER},
    {"-Xlinker --linker-options", VALUE, FLAG_FOR_LINKER},
    {"-l --library", GLUED_VALUE, FLAG_LIBRARY},
    {"-L --library-path", GLUED_VALUE, FLAG_LIBRARY_FOLDER},
    {"-w --disable-warnings", NO_VALUE, FLAG_NO_WARNINGS},
    {"-M --generate-dependencies -MM --generate-nonsystem-dependencies", NO_VALUE,
     FLAG_LIST_DEPENDENCIES},
    {"-MD --generate-dependencies-with-compile -MMD --generate-nonsystem-dependencies-with-compile",
     NO_VALUE, FLAG_WRITE_DEPENDENCIES},
    {"-MF --dependency-output", VALUE, FLAG_DEPENDENCY_FILE},
    {"-MT --dependency-target-name", VALUE, FLAG_DEPENDENCY_TARGET},
    {"-MP --generate-dependency-targets", NO_VALUE, FLAG_PHONY_TARGETS},
    {"-ptx --ptx -cubin --cubin -fatbin --fatbin -optix-ir --optix-ir", NO_VALUE,
     FLAG_NEEDS_TOOLKIT},

    // These tune or describe code for a GPU. The emulator always builds with line numbers and
    // with one level of optimisation, so that its checks and counts do not depend on flags.
    {"-O --optimize", GLUED_VALUE, FLAG_IGNORED},
    {"-g --debug -lineinfo --generate-line-info -pg --profile -m64 --m64 "
     "-use_fast_math --use_fast_math -link --link -res-usage --resource-usage -keep --keep "
     "-save-temps --save-temps -src-in-ptx --source-in-ptx -restrict --restrict -dlto "
     "-allow-unsupported-compiler "
     "--allow-unsupported-compiler -forward-unknown-to-host-compiler "
     "--forward-unknown-to-host-compiler -forward-unknown-to-host-linker "
     "--forward-unknown-to-host-linker -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets "
     "-extra-device-vectorization --extra-device-vectorization -Wreorder --Wreorder "
     "-Wdefault-stream-launch -Wext-lambda-captures-this -err-no --display-error-number",
     NO_VALUE, FLAG_IGNORED},
    {"-code --gpu-code -Xptxas --ptxas-options -Xnvlink "
     "--nvlink-options -Xcudafe -Xfatbin -maxrregcount --maxrregcount -ftz --ftz -prec-div "
     "--prec-div -prec-sqrt --prec-sqrt -fmad --fmad -cudart --cudart -cudadevrt --cudadevrt "
     "-Werror --Werror -t --threads -m --machine -dopt --dopt -diag-suppress --diag-suppress "
     "-diag-warn --diag-warn -diag-error --diag-error -keep-dir --keep-dir",
     VALUE, FLAG_IGNORED},
};

static const char *takeNextWord(int argc, char **argv, int *index) {
    if (*index + 1 == argc)
        failUsage("%s needs a value", argv[*index]);
    return argv[++*index];
}

// Makefiles written for gcc pass these bare, and nvcc forwards them on request.
static bool isHostCompilerFlag(const char *word) {
    return startsWith(word, "-W") || startsWith(word, "-f") || startsWith(word, "-march=") ||
           startsWith(word, "-mtune=") || startsWith(word, "-msse") || startsWith(word, "-mavx") ||
           hasWord("-pthread -pedantic -pedantic-errors -shared --shared -ggdb -ggdb3 -g0 -g1 -g2 "
                   "-g3 -pipe -rdynamic",
                   word, strlen(word));
}

Flag readFlag(int argc, char **argv, int *index) {
    const char *word = argv[*index];
    if (equal(word, "-O") || equal(word, "-Werror")) {
        // gcc's forms have no value, so the next word may well be a file or another flag.
        const char *next = *index + 1 < argc ? argv[*index + 1] : "-";
        if (*next == '-' || strchr(next, '.'))
            return (Flag){FLAG_IGNORED, word, ""};
    }
    size_t nameLength = strcspn(word, "=");
    const char *name = copyBytes(word, nameLength);
    for (size_t i = 0; i < COUNT_OF(knownFlags); i++) {
        if (!hasWord(knownFlags[i].names, word, nameLength))
            continue;
        Flag flag = {knownFlags[i].meaning, name, ""};
        if (knownFlags[i].form == NO_VALUE && word[nameLength])
            failUsage("%s takes no value", name);
        if (knownFlags[i].form != NO_VALUE)
            flag.value = word[nameLength] ? word + nameLength + 1 : takeNextWord(argc, argv, index);
        return flag;
    }
    for (size_t i = 0; i < COUNT_OF(knownFlags); i++)
        if (knownFlags[i].form == GLUED_VALUE && strncmp(knownFlags[i].names, word, 2) == 0)
            return (Flag){knownFlags[i].meaning, copyBytes(word, 2), word + 2};
    if (startsWith(word, "-Wl,"))
        return (Flag){FLAG_FOR_LINKER, "-Wl", word + strlen("-Wl,")};
    if (isHostCompilerFlag(word))
        return (Flag){FLAG_FOR_COMPILER, name, word + startsWith(word, "--")};
    failUsage("unknown option %s", word);
}

void printHelp(void) {
    puts("Usage: cuemu [OPTION]... FILE...\n"
         "Builds CUDA programs that run on a CPU and report their own mistakes. It takes nvcc's\n"
         "options, so `make NVCC=cuemu` works. FILE is .cu, .cpp, .cc, .cxx, .c, .o, .a or .so.\n"
         "\n"
         "  -o FILE             name the output (default a.out)\n"
         "  --fast              build without the checks, to run several times faster\n"
         "  -G                  build for a debugger: unoptimised, with every variable\n"
         "  -c, -dc             make an object file of each source; do not link\n"
         "  -rdc=true           let files share __device__ variables, as -dc does\n"
         "  --default-stream per-thread    give each host thread a default stream of its own\n"
         "  -lib                make a static library\n"
         "  -run                run the program; -run-args A,B gives its arguments\n"
         "  -I DIR, -isystem DIR, -include FILE, -D NAME[=VALUE], -U NAME, -l NAME, -L DIR\n"
         "  -x cu|c++|c         the language of the sources, whatever their names\n"
         "  -std c++NN          17 or later; earlier standards are compiled as 17\n"
         "  -arch, -gencode     set __CUDA_ARCH__\n"
         "  -ccbin PROGRAM      the host compiler, g++ or clang++ (or set CUEMU_CXX)\n"
         "  -Xcompiler A,B      options for the host compiler; -Xlinker for the linker\n"
         "  -M, -MM, -MD, -MMD, -MF FILE, -MT TARGET, -MP    dependencies for make\n"
         "  -E, -cuda           print the source, preprocessed or also rewritten to C++\n"
         "  -v                  print the commands that cuemu runs\n"
         "  --print-cccl        print the folder of Thrust and libcu++ (set CUEMU_CCCL to choose "
         "it)\n"
         "  --host COMPILER ...    run that C or C++ compiler's own command, for the emulator\n"
         "  --version, --help\n"
         "-O, -g, -lineinfo, -Xptxas and other options for GPU code have no effect.\n"
         "\n"
         "The built program reads these environment variables:\n"
         "  CUEMU_CHECKS=0      do not look for mistakes; runs faster\n"
         "  CUEMU_THREADS=N     use at most N cores (default: all)\n"
         "  CUEMU_COUNTERS=1    print modelled memory and branch counters for each line\n"
         "  CUEMU_DEVICES=N     emulate N devices\n"
         "  CUEMU_REPORT=FILE   write the diagnostics and counters as JSON");
}
