// A surface object is a copy of its array's description. The runtime only finds an element, and the
// kernel then reads or writes it, so the checks and the counters see an ordinary access.
#include "api/arrays.h"
#include "api/bad_access.h"
#include "streams/handles.h"
#include "streams/queue.h"
#include "workers/access.h"

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource) {
    ENTER_DEVICE();
    REQUIRE_POINTER(surface);
    REQUIRE_POINTER(resource);
    REQUIRE(resource->resType == cudaResourceTypeArray, "a surface can only be made of an array");
    Array *array;
    TRY(emuFindArray(resource->res.array.array, &array));
    if (array->flags & cudaArrayLayered)
        cuemuUnsupported("layered surfaces");
    *surface =
        (uintptr_t)emuNewHandle(HANDLE_SURFACE, emuCopyOf(array, sizeof *array), emuCurrentDevice);
    return cudaSuccess;
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
    ENTER_DEVICE();
    Array *surface = emuObjectOf(HANDLE_SURFACE, (void *)handle);
    REQUIRE(surface || !handle, "the surface was never created, or has been destroyed");
    if (surface) {
        emuRunQueue(); // Queued kernels may use it.
        emuCloseHandle((void *)handle);
        free(surface);
    }
    return cudaSuccess;
}

void *cuemuPlaceInSurface(cudaSurfaceObject_t handle, size_t bytes, int x, int y, int z,
                          cudaSurfaceBoundaryMode mode) {
    requireKernel("a surface");
    const Array *array = emuObjectOf(HANDLE_SURFACE, (void *)handle);
    if (!array)
        refuseAccess(
            CALLER(), "access to a surface that does not exist",
            "check that cudaCreateSurfaceObject succeeded, and destroy it only afterwards.");
    if (x % (int)bytes)
        refuseAccess(CALLER(),
                     "access to a surface at an x that is no multiple of the element's size",
                     "x counts bytes: multiply the column by sizeof the element.");
    cudaPitchedPtr memory = array->memory;
    int64_t at[] = {x / (int)bytes, y, z};
    int64_t sizes[] = {(int64_t)(memory.pitch / bytes), (int64_t)memory.ysize,
                       (int64_t)MAX(array->extent.depth, 1)};
    for (size_t axis = 0; axis < COUNT_OF(at); axis++) {
        if (at[axis] >= 0 && at[axis] < sizes[axis])
            continue;
        if (mode == cudaBoundaryModeZero)
            return NULL;
        if (mode != cudaBoundaryModeClamp)
            refuseAccess(
                CALLER(), "access outside a surface",
                "guard it with an `if`, or pass cudaBoundaryModeClamp or cudaBoundaryModeZero.");
        at[axis] = at[axis] < 0 ? 0 : sizes[axis] - 1;
    }
    return (char *)memory.ptr + (at[2] * sizes[1] + at[1]) * memory.pitch + at[0] * bytes;
}
