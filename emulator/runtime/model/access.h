// One load, store or atomic. It says who made it, so a check needs no other state to name a thread.
#ifndef CUEMU_MODEL_ACCESS_H
#define CUEMU_MODEL_ACCESS_H

#include "model/block.h"

typedef enum { STYLE_PLAIN = 0, STYLE_VOLATILE = 1, STYLE_ATOMIC = 2 } AccessStyle;

typedef struct {
    const Running *by; // Null for the host and for a copy.
    uintptr_t address;
    size_t bytes; // 0 if unknown.
    Pc pc;
    bool writes; // True of an atomic, which reads as well.
    AccessStyle style;
} Access;

// For handing an access from inline code to a slow path. Were it passed whole, the compiler would
// keep it in memory on the fast path too.
#define SPILLED(access)                                                                            \
    (&(const Access){(access).by, (access).address, (access).bytes, (access).pc, (access).writes,  \
                     (access).style})

// Where the previous read was made and where its bytes ended.
typedef struct {
    Pc pc;
    uintptr_t end;
} AccessTrail;

#endif
