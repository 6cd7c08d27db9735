// A probe is the rewritten file with each token on a line of its own, and nothing inlined. A line
// number from the compiler thus names a token, and its assembly says which function uses which.
#ifndef CUEMU_REWRITER_NVCC_PROBE_H
#define CUEMU_REWRITER_NVCC_PROBE_H

#include "rewriter/tokens.h"
#include "support/table.h"

typedef struct {
    Text text;
    struct {
        Token **items;
        size_t count;
    } lines; // The first token of each.
} Probe;

// `opening` goes before the first token.
Probe makeProbe(Tokens tokens, const char *opening);
// NULL if there is no such line.
Token *tokenOnLine(const Probe *probe, long line);

// nvcc does not check all code alike. Each of these implies the one before it.
typedef enum {
    ALWAYS,
    IF_COMPILED, // A template must have been used.
    IF_REACHED,  // From a kernel, or from a device function that another file could call.
    IF_RUN,      // From a kernel.
} Condition;

typedef struct {
    unsigned symbol; // Its index in the listing.
    Token *site;     // NULL in data.
    bool isCall;
} SymbolUse;

typedef struct {
    const char *name; // Mangled.
    Token *start;     // Where its code begins; NULL for data and for what another file defines.
    bool isStrong;    // Neither inline, nor a template, nor static.
    Condition meets;  // The rules set this.
    struct {
        SymbolUse *items;
        size_t count;
    } uses;
    struct {
        Token **items;
        size_t count;
    } code; // The tokens that made instructions.
} ListedSymbol;

typedef struct {
    ListedSymbol *items;
    size_t count;
} Listing;

// Reads what g++ or clang++ wrote for x86-64 or 64-bit Arm.
Listing readListing(Text assembly, const Probe *probe);

// Whether the mangled name holds this identifier.
bool symbolMentions(const char *symbol, const Token *name);

#endif
