// The routines whose names end in _64. They differ from the others only in the type of their sizes.
#include "cublas_v2.h"

#undef CUEMU_INT
#undef CUEMU_BLAS_NAME
#define CUEMU_INT int64_t
#define CUEMU_BLAS_NAME(name) cublas##name##_64
#include "libraries/cublas.c" // NOLINT(bugprone-suspicious-include)
