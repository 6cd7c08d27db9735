// A task is a library's work in a stream: a plain C function that runs when its turn comes. The
// hooks do not see it, so it declares its operands before it touches them. It does that as it runs,
// not when it is queued, since a batch's pointers may themselves be the result of earlier work.
#ifndef CUEMU_STREAMS_TASKS_H
#define CUEMU_STREAMS_TASKS_H

#include "model/operation.h"

typedef enum { USE_NONE, USE_READ, USE_WRITE, USE_UPDATE } Use;
typedef enum { PART_ALL, PART_UPPER, PART_LOWER } Part;

// `runs` runs of `length` elements, whose starts are `step` elements apart: a matrix's columns, or
// the single elements of a strided vector.
typedef struct {
    const char *name; // The parameter's, for messages.
    Use use;
    const void *address;
    size_t elementBytes, length, runs, step;
    Part part; // Of a square matrix.
    bool skipsDiagonal;
    const char *sizeHint; // What to check if it does not fit. May be null.
} Operand;

static inline Operand arrayOperand(const char *name, Use use, const void *address,
                                   size_t elementBytes, size_t count) {
    return (Operand){name, use, address, elementBytes, count, 1, count, PART_ALL, false, NULL};
}

// Checks the operands as a kernel's accesses are checked, counts their bytes, and marks the outputs
// as written. After false, the mistake has been named and the task must not touch them.
bool emuUseOperands(const Operand *operands, size_t count);
#define USE(...) emuUseOperands((Operand[]){__VA_ARGS__}, COUNT_OF(((Operand[]){__VA_ARGS__})))

// For an output that starts where an input does, in a routine that does not work in place.
void emuReportOverwrittenInput(const char *output, const char *input);

void emuRunTask(const Operation *operation);

#endif
