// CCCL, the open-source home of Thrust and libcu++. cuemu uses its headers where they are
// installed, and only for a file that names them. CUB is cuemu's own.
#ifndef CUEMU_DRIVER_CCCL_H
#define CUEMU_DRIVER_CCCL_H

#include "rewriter/lexer.h"
#include "support/text.h"

enum { USES_LIBCUDACXX = 1, USES_THRUST = 2 };

// The parts that a file needs, as a sum of those values: from the messages of a preprocessor that
// failed, or from the output of one that did not.
unsigned ccclPartsMissed(Text messages);
unsigned ccclPartsUsed(Text preprocessed);

// Whether thrust/ and cuda/ of a version that cuemu can use lie in this folder.
bool holdsCccl(const char *folder);

// Returns `preferred` if there is one, or else what it finds, or else NULL.
const char *findCccl(const char *preferred);

// Preprocessor flags for those parts.
Strings ccclFlags(const char *folder, unsigned parts);

// Refuses the headers of CCCL that need a GPU, and returns the inclusions that are not CCCL's.
Inclusions screenCccl(Inclusions inclusions, const char *folder);

// If the missing header is one of CCCL's, says what to do and returns true.
bool explainMissingCccl(Place place, const char *header);

extern const char *const howToInstallCccl;

#endif
