// The rewriter's passes. Each attaches edits to tokens, or reports errors; rewrite.c orders them.
// The names in the text that they insert are defined in include/cuemu/.
#ifndef CUEMU_REWRITER_PASSES_H
#define CUEMU_REWRITER_PASSES_H

#include "rewriter/outline.h"
#include "rewriter/rewrite.h"

// launches.c: k<<<grid, block>>>(x) becomes (cuemu::configure(grid, block), k(x)).
void rewriteLaunches(Tokens tokens);
bool startsLaunch(const Token *token);
// The first token of the expression before a launch's <<<, or NULL if there is none.
Token *launchedExpression(Token *chevrons);

// kernels.c: a kernel becomes a host function that queues its body as a lambda.
void rewriteKernel(const Declaration *kernel, Declarations functions, RewriteOptions options,
                   bool mayWait);

// kernel_frames.c: under -G, that lambda calls a function with the kernel's name and parameters.
void nameKernelFrame(const Declaration *kernel);

// line_marks.c: under -G, lines that would have no code of their own get some, for a breakpoint.
void markLines(const Declaration *function);

// variables.c: __shared__, __device__ and __constant__ variables become references to memory that
// the runtime owns.
void rewriteGlobalVariables(Declarations variables, RewriteOptions options);
void rewriteLocalVariables(const Declaration *function);
typedef struct {
    Token *name, *end;
    bool isInitialized;
} Declarator;
Declarator readDeclarator(Token *token, Token *end, const Token *members);

// locals.c: the runtime hears of local arrays, and of sums that nothing set.
void watchLocals(const Declaration *function);

// device_code.c: branches and early returns in device code tell the runtime.
void instrumentDeviceCode(const Declaration *function, Declarations functions,
                          RewriteOptions options);

// loops.c: the statement that each pass of this for, while or do runs for the watchdog, and the one
// for a goto.
const char *loopTick(Token *keyword, RewriteOptions options);
const char *jumpTick(void);
Token *endOfStatement(Token *token); // Its ; or its last }.
// The same for an `if` that leaves a loop; "" for any other.
const char *breakTick(Token *keyword);

// atomics.c: atomics whose results nobody uses say so.
void markUnusedAtomics(const Declaration *function, Declarations functions);
bool isAtomicCall(const Token *token);
bool isStatement(Token *call);

// assembly.c: inline PTX becomes C++. It moves text that the other passes may edit.
void rewriteAssembly(const Declaration *function);
// Whether the token starts an asm statement that can see another block's writes.
bool isPollingAsm(Token *token);

// device_calls.c: launches from a kernel, and the API calls that go with them.
void redirectDeviceCalls(const Declaration *function, RewriteOptions options);

// waiting.c: whether each function, by its index, might wait for another block.
bool *findWaitingFunctions(Tokens tokens, Declarations functions, RewriteOptions options);

// api_calls.c: allocations learn their names, and ignored error codes are noticed.
void annotateApiCalls(const Declaration *function);

// kernel_pointers.c: a kernel that is cast to void * can still be launched.
void keepKernelPointers(const Declaration *function, Declarations functions);

// spaces.c: what nvcc rejects because host and device code call each other.
void checkExecutionSpaces(Tokens tokens, Declarations functions, RewriteOptions options);
// The user's own overloads of such a name stand beside CUDA's, which run on the device.
bool mayBeBuiltIn(const Token *name);

#endif
