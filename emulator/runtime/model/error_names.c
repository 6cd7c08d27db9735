// The names and texts of error codes. They are part of the API, but lie down here because messages
// about a running kernel use them too.
#include "cuda_runtime_api.h"
#include "support/base.h"

typedef struct {
    cudaError_t error;
    const char *name, *text;
} ErrorWords;

static ErrorWords wordsFor(cudaError_t error) {
#define WORDS(name, number, text) {name, #name, text},
    static const ErrorWords table[] = {CUEMU_ERROR_CODES(WORDS)};
#undef WORDS
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].error == error)
            return table[i];
    return (ErrorWords){error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t error) {
    return wordsFor(error).name;
}

const char *cudaGetErrorString(cudaError_t error) {
    return wordsFor(error).text;
}
