// The host's way to __device__, __constant__ and __managed__ variables.
#include "api/call.h"
#include "api/copies.h"
#include "report/phrases.h"

static cudaError_t findSymbol(const void *symbol, Buffer **buffer) {
    *buffer = mappedBufferAt((uintptr_t)symbol);
    if (!*buffer || !(*buffer)->variable || (*buffer)->base != (uintptr_t)symbol ||
        (*buffer)->space == SPACE_SHARED)
        return FAIL(cudaErrorInvalidSymbol,
                    "pass the variable itself: not its address, and not its name in quotes.",
                    "the symbol is not a __device__ or __constant__ variable");
    return cudaSuccess;
}

// `copy` has its symbol's side at the variable's start, and `offset` is still to be added.
static cudaError_t copySymbol(Copy copy, bool toSymbol, size_t offset) {
    Region *side = toSymbol ? &copy.to : &copy.from;
    Buffer *buffer;
    TRY(findSymbol((const void *)side->address, &buffer));
    REQUIRE(offset <= buffer->bytes, "byte %zu is outside %s", offset, emuBufferInFull(buffer));
    if (copy.kind == cudaMemcpyHostToHost ||
        copy.kind == (toSymbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return FAIL(cudaErrorInvalidMemcpyDirection, "leave the direction out.",
                    "the direction puts %s on the host", buffer->name);
    side->address += offset;
    return emuCopy(copy);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    ENTER_DEVICE();
    return copySymbol(
        (Copy){flatRegion(symbol, bytes), flatRegion(from, bytes), kind, NULL, false, true}, true,
        offset);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    ENTER_DEVICE();
    return copySymbol(
        (Copy){flatRegion(to, bytes), flatRegion(symbol, bytes), kind, NULL, false, true}, false,
        offset);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_DEVICE();
    return copySymbol(
        (Copy){flatRegion(symbol, bytes), flatRegion(from, bytes), kind, stream, true, true}, true,
        offset);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_DEVICE();
    return copySymbol(
        (Copy){flatRegion(to, bytes), flatRegion(symbol, bytes), kind, stream, true, true}, false,
        offset);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
    ENTER_DEVICE();
    REQUIRE_POINTER(pointer);
    Buffer *buffer;
    TRY(findSymbol(symbol, &buffer));
    buffer->addressTaken = true;
    *pointer = (void *)symbol;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol) {
    ENTER_DEVICE();
    REQUIRE_POINTER(bytes);
    Buffer *buffer;
    TRY(findSymbol(symbol, &buffer));
    *bytes = buffer->bytes;
    return cudaSuccess;
}
