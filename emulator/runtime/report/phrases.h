// The words for threads and buffers. Every message takes them from here, so all name things alike.
// Each function returns a phrase: see emuPhrase.
#ifndef CUEMU_REPORT_PHRASES_H
#define CUEMU_REPORT_PHRASES_H

#include "memory/buffer.h"
#include "model/access.h"

const char *emuThreadName(const Running *by, unsigned thread); // "thread 232" or "thread (8,7)"
const char *emuBlockName(const Running *by, uint64_t block);
const char *emuInBlock(const Running *by);  // "in kernel add, block 3"
const char *emuInThread(const Running *by); // The same with ", thread 232"; or "on the host"

const char *emuBufferName(const Buffer *buffer);   // "d_c"
const char *emuBufferInFull(const Buffer *buffer); // "d_c, which holds 1000 floats (allocated ...)"

// The same by the name of the kernel's parameter: "c, which holds 1000 floats (allocated as d_c
// ...)".
const char *emuBufferInKernel(const Buffer *buffer, const Running *by);

// "element 1000 of d_c". The access's size stands in where the element type is unknown.
const char *emuElementName(const Buffer *buffer, uintptr_t address, size_t accessBytes);
const char *emuElementInFull(const Buffer *buffer, const Access *access);

const char *emuAccessNoun(const Access *access); // "read", "write" or "atomic update"

#endif
