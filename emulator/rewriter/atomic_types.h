// The types that each of CUDA's atomic functions takes.
#ifndef CUEMU_REWRITER_ATOMIC_TYPES_H
#define CUEMU_REWRITER_ATOMIC_TYPES_H

#include "support/text.h"

// Without those of cuda_fp16.h and cuda_bf16.h. Empty if CUDA has no atomic of this name.
Strings typesOfAtomic(const char *name);

#endif
