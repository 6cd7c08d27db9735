// The parts of CUDA that the emulator lacks. Each is refused by name, never miscomputed.
#ifndef CUEMU_REWRITER_UNSUPPORTED_H
#define CUEMU_REWRITER_UNSUPPORTED_H

#include "rewriter/lexer.h"

// Where a toolkit is installed under /usr, the compiler finds its headers without being told to.
// Returns whether one of them was included, and so refused.
bool refuseToolkitHeaders(Inclusions inclusions, const char *ownHeaders);

// Most of it the compiler rejects, as a missing header or an unknown name. These say which feature
// that header or name belongs to, or return NULL if it is not CUDA's.
const char *featureOfHeader(const char *header);
const char *featureOfName(const char *name);

void refuseExperimentalWmma(Tokens tokens);

#endif
