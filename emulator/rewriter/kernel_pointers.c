// A graph's kernel node takes `(void *)kernel` and an array of pointers to the arguments. Unpacking
// those needs the kernel's type, so the runtime is told of it just before the cast throws it away.
#include "rewriter/passes.h"

static bool namesKernel(const Token *name, Declarations functions) {
    for (size_t i = 0; i < functions.count; i++)
        if (functions.items[i].space == RUNS_AS_KERNEL && sameText(functions.items[i].name, name))
            return true;
    return false;
}

// The last token of a name such as ns::kernel<float>, or NULL. Its last word goes to `word`.
static Token *endOfName(Token *first, Token **word) {
    *word = is(first, "::") ? first + 1 : first;
    while (is(*word + 1, "::"))
        *word += 2;
    if ((*word)->kind != TOKEN_WORD)
        return NULL;
    Token *last = is(*word + 1, "<") ? closingAngle(*word + 1) : *word;
    return last && isAny(last + 1, "; , ) } :") ? last : NULL;
}

void keepKernelPointers(const Declaration *function, Declarations functions) {
    for (Token *token = function->body; token < function->body->partner; token++) {
        if (!is(token, "void") || !is(token + 1, "*") || !isAny(token + 2, ") >"))
            continue;
        Token *first = token + 3, *word;
        while (isAny(first, "( &"))
            first++;
        Token *last = endOfName(first, &word);
        // In `.func = (void *)k`, k may be a variable or a template's parameter.
        Token *cast = is(token + 2, ">") ? token - 2 : token - 1;
        bool fillsNode = is(cast - 1, "=") && is(cast - 2, "func");
        if (!last || !(fillsNode || namesKernel(word, functions)))
            continue;
        insertBefore(is(first - 1, "&") ? first - 1 : first, "::cuemu::keepKernel(");
        insertAfter(last, ")");
    }
}
