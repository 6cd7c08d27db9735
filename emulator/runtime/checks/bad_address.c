// A hint guesses at the cause from what is at hand: the sizes of the grid, the block and the
// buffer.
#include "checks/bad_address.h"

#include "checks/pitch.h"
#include "report/failures.h"
#include "report/observer.h"
#include "report/phrases.h"
#include "symbols/image.h"

#include <sys/mman.h>
#include <unistd.h>

enum { RANK_INDEX_ONLY, RANK_READ, RANK_WRITE };
enum { LARGEST_REFERRED = 1 << 12 };
enum { NULL_REGION = 1 << 20 }; // An index added to a null pointer stays below this, mostly.

#define INDEX_HINT "an array of n elements has the indices 0 to n - 1."

static bool isLocal(const Buffer *buffer) {
    return buffer->variable && buffer->variable->kind == CUEMU_VARIABLE_LOCAL;
}

// The user chose neither its grid nor its guard.
static bool isLibraryKernel(const Running *by) {
    const char *name = by->launch->kernel->source->name;
    return strstr(name, "thrust::") == name || strstr(name, "cub::") == name;
}

static const char *boundsHint(const Buffer *buffer, const Access *access) {
    if (isLocal(buffer))
        return INDEX_HINT;
    if (access->address < buffer->base)
        return "the index is negative. Check what the first thread or row computes, and that no "
               "product overflows an int.";
    if (!access->by)
        return "check the loop's limit, and that the size was given in bytes.";
    if (buffer->variable && buffer->variable->kind == CUEMU_VARIABLE_DYNAMIC_SHARED)
        return emuPhrase("the launch gave %zu bytes of shared memory. Its third parameter is that "
                         "size, in bytes.",
                         buffer->bytes);
    unsigned long long blockThreads = volumeOf(access->by->blockDim);
    if (buffer->space == SPACE_SHARED)
        return emuPhrase("the block has %llu threads. Index shared memory by threadIdx, and size "
                         "it for the block.",
                         blockThreads);

    if (isLibraryKernel(access->by))
        return "check the call's count or range, and that each output has room for all its "
               "results. If a functor of yours makes the access, check its index.";
    unsigned long long threads = volumeOf(access->by->gridDim) * blockThreads;
    size_t elementBytes = buffer->elementBytes ? buffer->elementBytes : access->bytes;
    size_t elements = buffer->bytes / elementBytes;
    if (!buffer->variable && elementBytes > 1 && buffer->bytes <= threads &&
        roundUp(buffer->bytes, blockThreads) == threads &&
        roundUp(elements, blockThreads) != threads)
        return emuPhrase(
            "the buffer has only %zu bytes. Sizes are in bytes: multiply the count by sizeof.",
            buffer->bytes);
    if (threads > elements)
        return emuPhrase("the grid has %llu threads. Guard the access with `if (i < n)`.", threads);
    return "check the index at the last element, and that the size was given in bytes.";
}

void emuReportOutside(const Buffer *buffer, const Access *access) {
    DiagnosticKind kind = buffer->freed ? KIND_USE_AFTER_FREE : KIND_OUT_OF_BOUNDS;
    if (!isLocal(buffer))
        observeMistake(kind, buffer, access);
    Diagnostic *diagnostic =
        emuDiagnose(access->by, kind, access->pc, 0, access->writes ? RANK_WRITE : RANK_READ);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->detail, "%s", emuElementInFull(buffer, access));
    if (buffer->freed) {
        emuAppend(&diagnostic->title, "%s of freed memory %s", emuAccessNoun(access),
                  emuInThread(access->by));
        emuAppend(&diagnostic->detail, "\nit was freed at %s",
                  emuPlace(emuLocate(buffer->freedAt)));
        emuAppend(&diagnostic->hint,
                  "free a buffer only after its last use. If a destructor frees it, so does that "
                  "of every copy, such as a kernel's argument.");
    } else {
        emuAppend(&diagnostic->title, "out-of-bounds %s %s", emuAccessNoun(access),
                  emuInThread(access->by));
        if (!emuBlamePitchForOverrun(diagnostic, buffer, access))
            emuAppend(&diagnostic->hint, "%s", boundsHint(buffer, access));
    }
}

void emuReportArrayIndex(const Running *by, int64_t index, const char *arrayType, Pc pc) {
    Diagnostic *diagnostic = emuDiagnose(by, KIND_OUT_OF_BOUNDS, pc, 0, RANK_INDEX_ONLY);
    if (!diagnostic)
        return;
    emuAppend(&diagnostic->title, "out-of-bounds index %s", emuInThread(by));
    emuAppend(&diagnostic->detail, "index %lld of an array of type %s", (long long)index,
              arrayType);
    emuAppend(&diagnostic->hint, INDEX_HINT);
}

static bool isMapped(uintptr_t address) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    return msync((void *)(address & ~(page - 1)), 1, MS_ASYNC) == 0;
}

// The parameter that the address lies shortly after, and that points to no buffer.
static const Argument *hostArgumentAt(const Access *access) {
    const Launch *launch = access->by->launch;
    const Argument *best = NULL;
    for (const Argument *next = launch->arguments; next < launch->arguments + launch->argumentCount;
         next++)
        if (access->address - next->address <
                (next->isReference ? LARGEST_REFERRED : NULL_REGION) &&
            !emuBufferAt(next->address) && (!best || next->address > best->address))
            best = next;
    return best;
}

// An int that has overflowed is 2^32 too small, and so lands far before the buffer that was meant.
static bool blameOverflow(Diagnostic *failure, const Access *access) {
    const Launch *launch = access->by->launch;
    for (unsigned i = 0; i < launch->argumentCount; i++) {
        const Argument *argument = &launch->arguments[i];
        const Buffer *buffer = emuBufferAt(argument->address);
        size_t size = !buffer ? 0 : buffer->elementBytes ? buffer->elementBytes : access->bytes;
        int64_t index = size ? (int64_t)(access->address - argument->address) / (int64_t)size : 0;
        if (index < INT32_MIN || index > INT32_MIN / 16 ||
            !(launch->argumentCount == 1 || holds(buffer, access->address + (size << 32), 1)))
            continue;
        emuAppend(&failure->detail, "the index into %s is %lld\n", argument->name,
                  (long long)index);
        return true;
    }
    return false;
}

static const char *hostPointerHint(const Access *access, const Argument *argument) {
    if (argument && argument->isReference)
        return emuPhrase(
            "remove the & from %s, so that it is passed by value. If the kernel writes "
            "to it, pass a pointer from cudaMalloc instead.",
            argument->name);
    if (emuIsHostVariable(access->address))
        return "copy it to memory from cudaMalloc, and pass that. If the kernel uses it by name, "
               "declare it __device__ or __constant__.";
    return "pass a pointer from cudaMalloc, and copy the data there with cudaMemcpy. If it is one, "
           "the index is far out of bounds.";
}

void emuFaultOnAddress(const Access *access) {
    bool isNull = access->address < NULL_REGION;
    bool isHost = !isNull && isMapped(access->address);
    Diagnostic *failure = emuHoldFailure(
        access->by, isHost ? KIND_HOST_MEMORY_IN_KERNEL : KIND_ILLEGAL_ADDRESS, access->pc);
    if (failure->title.length)
        faultKernel(access->by, cudaErrorIllegalAddress, failure);

    const Argument *argument = hostArgumentAt(access);
    const char *target = isNull    ? "through a null pointer"
                         : !isHost ? "of an illegal address"
                         : argument && argument->isReference
                             ? "of host memory through a reference parameter"
                             : "of host memory";
    emuAppend(&failure->title, "%s %s %s", emuAccessNoun(access), target, emuInThread(access->by));
    const char *pointer = argument ? emuPhrase("the parameter %s", argument->name) : "the pointer";
    if (isHost)
        emuAppend(&failure->detail, "%s %s to %s, which a GPU cannot reach\n", pointer,
                  argument && argument->isReference ? "is a reference" : "points",
                  emuIsHostVariable(access->address) || emuIsReadOnly(access->address)
                      ? "a global variable or constant of the host"
                      : "the host's heap or stack");
    bool overflowed = !isNull && !isHost && blameOverflow(failure, access);
    emuAppend(&failure->detail, "launched at %s",
              emuPlace(emuLocate(access->by->launch->launchedAt)));
    if (isNull)
        emuAppend(&failure->hint, "check that cudaMalloc set %s, and succeeded.", pointer);
    else if (isHost)
        emuAppend(&failure->hint, "%s", hostPointerHint(access, argument));
    else if (overflowed)
        emuAppend(&failure->hint, "an int overflows past 2147483647. Make the index a size_t, and "
                                  "cast before multiplying: `(size_t)row * width`.");
    else
        emuAppend(&failure->hint,
                  "the pointer was never set, or the index is far out of bounds, as "
                  "after an int has overflowed.");
    faultKernel(access->by, cudaErrorIllegalAddress, failure);
}

void emuFaultOnBuffer(const Buffer *buffer, const Access *access) {
    Diagnostic *failure = emuHoldFailure(access->by, KIND_ILLEGAL_ADDRESS, access->pc);
    if (failure->title.length)
        faultKernel(access->by, cudaErrorIllegalAddress, failure);

    emuAppend(&failure->detail, "%s", emuElementInFull(buffer, access));
    if (buffer->space == SPACE_CONSTANT) {
        emuAppend(&failure->title, "write to constant memory %s", emuInThread(access->by));
        emuAppend(&failure->hint, "only the host can set it, with cudaMemcpyToSymbol.");
    } else {
        emuAppend(&failure->title, "%s of device %d's memory on device %d %s",
                  emuAccessNoun(access), buffer->device, access->by->launch->device,
                  emuInThread(access->by));
        emuAppend(
            &failure->hint,
            "call cudaSetDevice before the allocation and the launch, or enable peer access.");
    }
    faultKernel(access->by, cudaErrorIllegalAddress, failure);
}

void emuFaultOnAlignment(const Access *access, size_t alignment) {
    Diagnostic *failure = emuHoldFailure(access->by, KIND_MISALIGNED_ACCESS, access->pc);
    if (failure->title.length)
        faultKernel(access->by, cudaErrorMisalignedAddress, failure);

    emuAppend(&failure->title, "misaligned %s %s", emuAccessNoun(access), emuInThread(access->by));
    const Buffer *buffer = emuBufferAt(access->address);
    if (buffer)
        emuAppend(&failure->detail, "byte %td of %s", (ptrdiff_t)(access->address - buffer->base),
                  emuBufferInKernel(buffer, access->by));
    if (!buffer || !emuBlamePitchForMisalignment(failure, buffer))
        emuAppend(
            &failure->hint,
            "this type needs an address that is a multiple of %zu. Check the offset before the "
            "pointer is cast.",
            alignment);
    faultKernel(access->by, cudaErrorMisalignedAddress, failure);
}
