// Reads a function's parameter list.
#ifndef CUEMU_REWRITER_PARAMETERS_H
#define CUEMU_REWRITER_PARAMETERS_H

#include "rewriter/tokens.h"

// The comma after the parameter that starts at `token`, or else `close`, which ends the list.
Token *endOfParameter(Token *token, Token *close);

// The name in `const float *a`, `int (*f)(int)` or `int n = 4`; NULL if the parameter has none.
Token *nameOfParameter(Token *first, Token *end);

#endif
