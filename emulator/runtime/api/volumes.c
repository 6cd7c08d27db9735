// 3D copies and fills, and copies with an array on one side. Each becomes 2D ones: one if the
// slices follow each other with no gap, and otherwise one for each slice.
#include "api/arrays.h"
#include "api/copies.h"
#include "api/work.h"

// One side of a copy. Its first slice is `rows`.
typedef struct {
    Region rows;
    size_t slicePitch;
} Box;

// `at.x` and `extent.width` are in bytes.
static cudaError_t findBox(cudaPitchedPtr memory, cudaPos at, cudaExtent extent, const char *role,
                           Box *box) {
    REQUIRE(memory.ptr, "the %s is null", role);
    if (extent.width > memory.pitch || at.x > memory.pitch - extent.width)
        return FAIL(cudaErrorInvalidPitchValue,
                    "a width counts texels if the copy has an array on either side, else bytes.",
                    "%zu bytes from byte %zu of a row exceed the %s's pitch %zu", extent.width,
                    at.x, role, memory.pitch);
    REQUIRE((extent.depth == 1 && !at.z) ||
                (extent.height <= memory.ysize && at.y <= memory.ysize - extent.height),
            "%zu rows from row %zu exceed the %s's ysize of %zu", extent.height, at.y, role,
            memory.ysize);
    box->slicePitch = memory.pitch * memory.ysize;
    box->rows =
        (Region){(uintptr_t)memory.ptr + at.z * box->slicePitch + at.y * memory.pitch + at.x,
                 memory.pitch, extent.width, extent.height};
    return cudaSuccess;
}

static cudaError_t findBoxInArray(const Array *array, cudaPos at, cudaExtent extent,
                                  const char *role, Box *box) {
    size_t depth = MAX(array->extent.depth, 1);
    if (at.x + extent.width > array->memory.pitch || at.y + extent.height > array->memory.ysize ||
        at.z + extent.depth > depth)
        return FAIL(
            cudaErrorInvalidValue,
            "cudaMemcpy3D counts an array's width in texels, and the other copies in bytes.",
            "the copy reaches %zu bytes x %zu rows x %zu slices, and the array has %zu x "
            "%zu x %zu",
            at.x + extent.width, at.y + extent.height, at.z + extent.depth, array->memory.pitch,
            array->memory.ysize, depth);
    return findBox(array->memory, at, extent, role, box);
}

static bool hasNoGaps(Box box) {
    return box.slicePitch == box.rows.pitch * box.rows.height;
}

static Region slicesOf(Box box, size_t first, size_t count) {
    box.rows.address += first * box.slicePitch;
    box.rows.height *= count;
    return box.rows;
}

static bool isEmpty(cudaExtent extent) {
    return !extent.width || !extent.height || !extent.depth;
}

static cudaError_t findSide(const Array *array, cudaPitchedPtr memory, cudaPos at,
                            cudaExtent extent, const char *role, Box *box) {
    if (!array)
        return findBox(memory, at, extent, role, box);
    at.x *= texelBytes(array->format);
    return findBoxInArray(array, at, extent, role, box);
}

cudaError_t emuCopyVolume(const cudaMemcpy3DParms *copy, cudaStream_t stream, bool async) {
    REQUIRE_POINTER(copy);
    REQUIRE(!(copy->dstArray && copy->dstPtr.ptr) && !(copy->srcArray && copy->srcPtr.ptr),
            "one side is both an array and a pointer; begin with `= {}`");
    Array *toArray = NULL, *fromArray = NULL;
    if (copy->dstArray)
        TRY(emuFindArray(copy->dstArray, &toArray));
    if (copy->srcArray)
        TRY(emuFindArray(copy->srcArray, &fromArray));
    REQUIRE(!toArray || !fromArray || texelBytes(toArray->format) == texelBytes(fromArray->format),
            "the arrays' texels differ in size");
    cudaExtent extent = copy->extent;
    if (toArray || fromArray)
        extent.width *= texelBytes((toArray ? toArray : fromArray)->format);
    if (isEmpty(extent))
        return cudaSuccess;
    Box to, from;
    TRY(findSide(toArray, copy->dstPtr, copy->dstPos, extent, "destination", &to));
    TRY(findSide(fromArray, copy->srcPtr, copy->srcPos, extent, "source", &from));
    size_t step = hasNoGaps(to) && hasNoGaps(from) ? extent.depth : 1;
    // From the far end, so that a copy that does not fit fails before it has changed anything.
    for (size_t end = extent.depth; end; end -= step)
        TRY(emuCopy((Copy){slicesOf(to, end - step, step), slicesOf(from, end - step, step),
                           copy->kind, stream, async, false}));
    return cudaSuccess;
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
    ENTER_DEVICE();
    return emuCopyVolume(copy, NULL, false);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    ENTER_DEVICE();
    return emuCopyVolume(copy, stream, true);
}

static cudaError_t copyToPeer(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream, bool async) {
    REQUIRE_POINTER(copy);
    TRY(emuCheckDeviceNumber(copy->srcDevice));
    TRY(emuCheckDeviceNumber(copy->dstDevice));
    cudaMemcpy3DParms plain = {
        copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
        copy->dstPos,   copy->dstPtr, copy->extent, cudaMemcpyDeviceToDevice};
    return emuCopyVolume(&plain, stream, async);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy) {
    ENTER_DEVICE();
    return copyToPeer(copy, NULL, false);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy, cudaStream_t stream) {
    ENTER_DEVICE();
    return copyToPeer(copy, stream, true);
}

static cudaError_t fillVolume(cudaPitchedPtr memory, int value, cudaExtent extent,
                              cudaStream_t stream, bool async) {
    if (isEmpty(extent))
        return cudaSuccess;
    Box box;
    TRY(findBox(memory, (cudaPos){0}, extent, "destination", &box));
    size_t step = hasNoGaps(box) ? extent.depth : 1;
    for (size_t end = extent.depth; end; end -= step)
        TRY(emuFill(slicesOf(box, end - step, step), value, stream, async));
    return cudaSuccess;
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    ENTER_DEVICE();
    return fillVolume(to, value, extent, NULL, false);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    ENTER_DEVICE();
    return fillVolume(to, value, extent, stream, true);
}

// The copy has one side set, and the array is the other.
static cudaError_t copyRows(Copy copy, cudaArray_const_t handle, size_t x, size_t y, bool toArray) {
    Array *array;
    Box box;
    Region other = toArray ? copy.from : copy.to;
    TRY(emuFindArray(handle, &array));
    TRY(findBoxInArray(array, (cudaPos){x, y, 0}, (cudaExtent){other.width, other.height, 1},
                       "array", &box));
    *(toArray ? &copy.to : &copy.from) = box.rows;
    return emuCopy(copy);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t widthBytes, size_t height, cudaMemcpyKind kind) {
    ENTER_DEVICE();
    Region rows = {(uintptr_t)from, pitch, widthBytes, height};
    return copyRows((Copy){.from = rows, .kind = kind}, to, x, y, true);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t widthBytes, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_DEVICE();
    Region rows = {(uintptr_t)from, pitch, widthBytes, height};
    return copyRows((Copy){.from = rows, .kind = kind, .stream = stream, .async = true}, to, x, y,
                    true);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t widthBytes, size_t height, cudaMemcpyKind kind) {
    ENTER_DEVICE();
    Region rows = {(uintptr_t)to, pitch, widthBytes, height};
    return copyRows((Copy){.to = rows, .kind = kind}, from, x, y, false);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t widthBytes, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
    ENTER_DEVICE();
    Region rows = {(uintptr_t)to, pitch, widthBytes, height};
    return copyRows((Copy){.to = rows, .kind = kind, .stream = stream, .async = true}, from, x, y,
                    false);
}

// The older copies run on from one row into the next.
static cudaError_t findRun(cudaArray_const_t handle, size_t x, size_t y, size_t bytes,
                           Region *run) {
    Array *array;
    TRY(emuFindArray(handle, &array));
    REQUIRE(x < array->memory.pitch && y < array->memory.ysize,
            "byte %zu of row %zu is outside the array", x, y);
    *run = flatRegion((char *)array->memory.ptr + y * array->memory.pitch + x, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              cudaMemcpyKind kind) {
    ENTER_DEVICE();
    Copy copy = {.from = flatRegion(from, bytes), .kind = kind};
    TRY(findRun(to, x, y, bytes, &copy.to));
    return emuCopy(copy);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    ENTER_DEVICE();
    Copy copy = {.to = flatRegion(to, bytes), .kind = kind};
    TRY(findRun(from, x, y, bytes, &copy.from));
    return emuCopy(copy);
}
