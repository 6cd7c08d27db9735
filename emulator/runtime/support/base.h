// What every file of the runtime needs. External names start with `emu`, since they share one
// namespace with the user's program.
#ifndef CUEMU_SUPPORT_BASE_H
#define CUEMU_SUPPORT_BASE_H

#include "cuemu/abi.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// The linker sends a program's calls of these functions to hooks/. The runtime's own calls,
// including those that the compiler makes up for struct copies, must go straight to the C library.
__asm__(".set memcpy, __real_memcpy\n"
        ".set memmove, __real_memmove\n"
        ".set memset, __real_memset\n"
        ".set memcmp, __real_memcmp\n"
        ".set malloc, __real_malloc\n"
        ".set calloc, __real_calloc\n"
        ".set realloc, __real_realloc\n"
        ".set free, __real_free\n"
        ".set fread, __real_fread\n"
        ".set fwrite, __real_fwrite\n"
        ".set pthread_mutex_lock, __real_pthread_mutex_lock\n"
        ".set clock, __real_clock\n"
        ".set clock_gettime, __real_clock_gettime\n");

typedef cuemuPc Pc;
#define CALLER() ((Pc)__builtin_return_address(0) - 1)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("local-exec")))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// MAX_WORKERS keeps the threads' stacks within Linux's limit on the number of mappings.
enum { MAX_DEVICES = 16, MAX_WORKERS = 32, CACHE_LINE = 64 };

static inline size_t roundUp(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

_Noreturn void emuOutOfMemory(void);

// Zeroed memory. Running out of it ends the program with a message.
__attribute__((returns_nonnull)) void *emuAllocate(size_t bytes);

// The same at the start of a cache line, for a size that is a whole number of lines.
__attribute__((returns_nonnull)) void *emuAllocateAligned(size_t bytes);

__attribute__((returns_nonnull)) void *emuCopyOf(const void *memory, size_t bytes);

// Zeroed memory that costs nothing until it is touched, or null.
void *emuAllocateSparse(size_t bytes);
void emuFreeSparse(void *memory, size_t bytes);

// A growing array: `LIST(Row) rows = {0}; APPEND(rows, row);`.
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
#define APPEND(list, ...)                                                                          \
    do {                                                                                           \
        if (!(list).items || (list).count == (list).capacity)                                      \
            (list).items =                                                                         \
                emuGrow((list).items, &(list).capacity, sizeof(__typeof__(*(list).items)));        \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)
__attribute__((returns_nonnull)) void *emuGrow(void *items, size_t *capacity, size_t itemBytes);

// One recursive lock guards the runtime against a program's other host threads. The thread that
// runs a launch holds it on behalf of all the workers, so those must never ask for it.
void emuLock(void);
bool emuTryLock(void);
void emuUnlock(void);

double emuSeconds(void);

uint64_t emuDigest(uint64_t seed, const void *memory, size_t bytes);

#endif
