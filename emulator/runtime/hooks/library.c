// The C library is not instrumented, so the linker sends the calls that touch memory here first.
// In this file too, a plain `memcpy` is the real one: see support/base.h.
#include "hooks/hooks.h"
#include "report/failures.h"
#include "report/phrases.h"

#include <stdio.h>

void *__wrap_memmove(void *to, const void *from, size_t bytes) {
    noteRead(from, bytes, CALLER());
    noteWrite(to, bytes, CALLER());
    return memmove(to, from, bytes);
}

void *__wrap_memset(void *to, int value, size_t bytes) {
    noteWrite(to, bytes, CALLER());
    return memset(to, value, bytes);
}

// clang 15 and later use the __tsan_ names.
void *__wrap_memcpy(void *, const void *, size_t) __attribute__((alias("__wrap_memmove")));
void *__tsan_memcpy(void *, const void *, size_t) __attribute__((alias("__wrap_memmove")));
void *__tsan_memmove(void *, const void *, size_t) __attribute__((alias("__wrap_memmove")));
void *__tsan_memset(void *, int, size_t) __attribute__((alias("__wrap_memset")));

int __wrap_memcmp(const void *left, const void *right, size_t bytes) {
    noteRead(left, bytes, CALLER());
    noteRead(right, bytes, CALLER());
    return memcmp(left, right, bytes);
}

size_t __wrap_fread(void *to, size_t size, size_t count, FILE *file) {
    size_t read = fread(to, size, count, file);
    noteWrite(to, size * read, CALLER());
    return read;
}

size_t __wrap_fwrite(const void *from, size_t size, size_t count, FILE *file) {
    noteRead(from, size * count, CALLER());
    return fwrite(from, size, count, file);
}

_Noreturn void __real___assert_fail(const char *, const char *, unsigned, const char *);

void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                          const char *function) {
    const Running *by = runningThread();
    if (!by)
        __real___assert_fail(condition, file, line, function);
    Diagnostic *failure = emuHoldFailure(by, KIND_ASSERTION, CALLER());
    if (!failure->title.length)
        emuAppend(&failure->title, "assertion `%s` failed %s", condition, emuInThread(by));
    faultKernel(by, cudaErrorAssert, failure);
}
