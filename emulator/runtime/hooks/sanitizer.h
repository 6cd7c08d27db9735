// What UndefinedBehaviorSanitizer's checks pass to their handlers. It is the same in gcc and clang.
#ifndef CUEMU_HOOKS_SANITIZER_H
#define CUEMU_HOOKS_SANITIZER_H

#include "support/base.h"

typedef struct {
    const char *file;
    uint32_t line, column;
} SourcePosition;

typedef struct {
    uint16_t kind;
    uint16_t info; // An integer: twice the log2 of its bits, plus 1 if it is signed. Else its bits.
    char name[];
} TypeDescription;

static inline unsigned bitsOf(const TypeDescription *integer) {
    return 1u << (integer->info >> 1);
}

static inline bool isSigned(const TypeDescription *integer) {
    return integer->info & 1;
}

static inline int64_t valueOf(const TypeDescription *integer, uintptr_t bits) {
    unsigned unusedBits = 64 - MIN(bitsOf(integer), 64);
    return isSigned(integer) ? (int64_t)(bits << unusedBits) >> unusedBits : (int64_t)bits;
}

#endif
