// How many instructions a GPU would issue for an expression, judged from its tokens alone. Loads
// and stores are left to the runtime, which sees them happen.
#ifndef CUEMU_REWRITER_OPERATIONS_H
#define CUEMU_REWRITER_OPERATIONS_H

#include "rewriter/outline.h"

// The counter of an unrolled loop, within those of the loops around it.
typedef struct Counter {
    const Token *name;
    const struct Counter *outer;
} Counter;

typedef struct Scope {
    const Declaration *function;
    const Counter *unrolled;
    // What a call of the program's own function costs before its first branch, or -1 for any other.
    int (*costOfCall)(const struct Scope *scope, const Token *name);
} Scope;

int countOperations(const Scope *scope, Token *first, Token *end);

// Whether the compiler would know the value of [first, end).
bool isConstantExpression(const Scope *scope, const Token *first, const Token *end);

// Whether it uses the counter of an unrolled loop and no array, so that nvcc folds most of it away.
bool isIndexArithmetic(const Scope *scope, const Token *first, const Token *end);

#endif
