// Finds the functions and variables in preprocessed C++. This is far less than a parser: it knows
// brackets and a few keywords, and leaves types and expressions to the compiler.
#ifndef CUEMU_REWRITER_OUTLINE_H
#define CUEMU_REWRITER_OUTLINE_H

#include "rewriter/tokens.h"

typedef enum { RUNS_ON_HOST, RUNS_ON_DEVICE, RUNS_ON_BOTH, RUNS_AS_KERNEL } ExecutionSpace;

typedef struct {
    Token *start;      // The first token.
    Token *specifiers; // The first token after any `template <...>`.
    Token *end;        // One past the closing ; or }.
    Token *members;    // The { of a namespace, an extern "C" block or a class; else NULL.
    Token *scope;      // The { of what it is a member of; NULL at the top of the file.
    Token *parameters; // The ( of a function; else NULL. What follows is for functions only.
    Token *name;
    Token *body; // The { of a definition.
    ExecutionSpace space;
    bool isTemplate, isMember, isConstexpr, isLambda;
} Declaration;

typedef struct {
    Declaration *items;
    size_t count;
} Declarations;

typedef struct {
    Declarations functions; // With the __device__ lambdas of host functions.
    Declarations variables; // Outside functions, and marked __device__, __shared__ or the like.
    Declarations libraryFunctions; // The host functions that system headers define.
    Declarations others;           // The user's classes, their data, typedefs and host variables.
} Outline;

#define MEMORY_SPACES "__device__ __constant__ __managed__ __shared__"

// Reads the declaration at `start`, which ends by `limit`. The brackets must have been matched.
Declaration readDeclaration(Token *start, Token *limit);

// Of system headers, `functions` and `variables` list only what is marked as device code.
Outline findOutline(Tokens tokens);

// Whether `token` is a keyword such as __attribute__, whose ( ) are not a parameter list.
bool takesAttributeArguments(const Token *token);

// The { of the lambda whose captures start at `open`, or NULL if that [ starts no lambda.
Token *lambdaBody(Token *open);
bool isDeviceLambda(Token *open);

#endif
