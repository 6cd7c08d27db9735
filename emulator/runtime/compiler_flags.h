// The flags under which a compiler reports a program's every load and store to runtime/hooks/.
// Each macro is a list of strings for the cuemu driver. The compile flags must not reach the link
// command, or the compiler would link its own sanitizer libraries in place of the hooks.
#ifndef CUEMU_COMPILER_FLAGS_H
#define CUEMU_COMPILER_FLAGS_H

// These come after the user's flags. runtime/symbols/ reads uncompressed DWARF 4. Without
// contraction, a*b+c rounds the same way on every processor.
#define CUEMU_COMPILE_FLAGS                                                                        \
    "-gdwarf-4", "-gz=none", "-ffp-contract=off", "-fno-optimize-sibling-calls",                   \
        "-fno-strict-aliasing", "-fno-stack-protector", "-U_FORTIFY_SOURCE",                       \
        "-fno-builtin-printf", "-fno-builtin-free"

// CUDA code often shuffles a variable that only one lane has set. Left unset, clang would conclude
// that every lane takes that lane's branch.
#define CUEMU_CLANG_FLAGS "-ftrivial-auto-var-init=pattern"

// nvcc unrolls short loops too.
#define CUEMU_FAST_FLAGS "-O2"
#define CUEMU_GCC_FAST_FLAGS "-fpeel-loops"

// The optimisation level is fixed so that messages and counters do not depend on it. An int wraps
// around as in a GPU's registers. The counters follow frame pointers.
#define CUEMU_HOOK_FLAGS                                                                           \
    "-O1", "-fwrapv", "-fsanitize=thread,bounds,alignment,shift-exponent",                         \
        "-fsanitize=float-cast-overflow,integer-divide-by-zero", "-fsanitize-recover=all",         \
        "-fno-omit-frame-pointer", "-fno-builtin-memcpy", "-fno-builtin-memmove",                  \
        "-fno-builtin-memset"

// The -fno- flags keep one copy of each statement, and a struct's load or store in one piece.
#define CUEMU_GCC_HOOK_FLAGS                                                                       \
    "--param=tsan-distinguish-volatile=1", "--param=tsan-instrument-func-entry-exit=0",            \
        "-fno-thread-jumps", "-fno-tree-dominator-opts", "-fno-tree-sra", "-fno-tree-sink",        \
        "-fno-tree-ch", "-Wno-tsan", "-fipa-ra", "-fno-lto"

#define CUEMU_CLANG_HOOK_FLAGS                                                                     \
    "-fno-unroll-loops", "-mllvm", "-rotation-max-header-size=0", "-fno-sanitize=local-bounds",    \
        "-mllvm", "-tsan-distinguish-volatile=1", "-mllvm",                                        \
        "-tsan-instrument-read-before-write=1", "-mllvm", "-tsan-instrument-func-entry-exit=0",    \
        "-mllvm", "-jump-threading-threshold=0", "-mllvm", "-simplifycfg-sink-common=false",       \
        "-mllvm", "-enable-tail-merge=false"

// Enough debug information for messages. It goes before the user's flags, so that -g can add more.
#define CUEMU_DEBUG_FLAG "-g1"

#define CUEMU_LINK_FLAGS                                                                           \
    "-pthread", "-Wl,--undefined=cuemuStartUp",                                                    \
        "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=fread,--wrap=fwrite", \
        "-Wl,--wrap=printf,--wrap=__assert_fail,--wrap=malloc,--wrap=calloc,--wrap=realloc,--"     \
        "wrap=free",                                                                               \
        "-Wl,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm", \
        "-Wl,--wrap=pthread_mutex_lock,--wrap=sem_wait,--wrap=sem_trywait,--wrap=sem_timedwait",   \
        "-Wl,--wrap=clock_gettime,--wrap=gettimeofday,--wrap=clock,--wrap=timespec_get",           \
        "-Wl,--wrap=_ZNSt6chrono3_V212steady_clock3nowEv",                                         \
        "-Wl,--wrap=_ZNSt6chrono3_V212system_clock3nowEv"

#endif
