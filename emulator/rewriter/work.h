// The arithmetic of device code, for the cost model. Each statement is put down to the branch that
// leads to it, or to the kernel's start. The runtime hears of those anyway, so a program that
// counts nothing runs no instruction more. include/cuemu/work_marks.h explains the strings.
#ifndef CUEMU_REWRITER_WORK_H
#define CUEMU_REWRITER_WORK_H

#include "rewriter/outline.h"

typedef struct {
    const Token *body;
    const char **strings;
} Work;

Work weighFunction(const Declaration *function, Declarations functions);

// A string literal, for an `if`, `for` or `while` in the body, or for the body's own {.
const char *workAt(Work work, const Token *token);

#endif
