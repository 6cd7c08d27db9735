// CCCL, the open-source home of Thrust and libcu++. cuemu uses its headers where they are
// installed, and only for a file that names them. CUB is cuemu's own.
#ifndef CUEMU_DRIVER_CCCL_H
#define CUEMU_DRIVER_CCCL_H

#include "rewriter/lexer.h"
#include "support/text.h"

enum { USES_CUB = 1, USES_LIBCUDACXX = 2, USES_THRUST = 4 };

// The parts that a file includes, as a sum of those values.
unsigned ccclPartsIn(Tokens tokens);

// Whether thrust/ and cuda/ of a version that cuemu can use lie in this folder.
bool holdsCccl(const char *folder);

// Returns `preferred` if there is one, or else what it finds, or else NULL.
const char *findCccl(const char *preferred);

// Preprocessor flags for those parts; none if the file has no need of CCCL, or `folder` is NULL.
Strings ccclFlags(const char *folder, unsigned parts);

// Refuses the headers of CCCL that need a GPU, and returns the inclusions that are not CCCL's.
Inclusions screenCccl(Inclusions inclusions, const char *folder);

// If the missing header is one of CCCL's, says what to do and returns true.
bool explainMissingCccl(Place place, const char *header);

extern const char *const howToInstallCccl;

#endif
