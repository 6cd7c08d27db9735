// What the libraries share. Each is an ordinary client of the layers below: a call checks its
// arguments, and queues a task. They are separate members of the runtime's archive, so a program
// links only those that it calls.
#ifndef CUEMU_LIBRARIES_LIBRARY_H
#define CUEMU_LIBRARIES_LIBRARY_H

#include "api/call.h"
#include "streams/tasks.h"

// Queues or captures `run` with a copy of the arguments, in the name of the running call. A graph
// may repeat it, so the arguments must point to nothing that the library later frees.
cudaError_t emuQueueTask(cudaStream_t stream, void (*run)(const void *arguments),
                         const void *arguments, size_t bytes);

// For a call that hands a result to the host.
cudaError_t emuFinishStream(cudaStream_t stream);

// Checks memory that the running call itself is about to use, such as alpha. Device memory ends the
// program, as the segmentation fault would with a GPU; the hint is for that.
void emuUseOnHost(const char *name, const void *address, size_t bytes, bool writes,
                  const char *hint);

// Records a failure of the running call and returns its status, as FAIL does. The hint may be null.
#define REFUSE(status, ...) (emuRecordStatus(#status, status, __VA_ARGS__), (status))
PRINTF_LIKE(4)
void emuRecordStatus(const char *statusName, int status, const char *hint, const char *format, ...);

// Returns any status but 0, which means success in every library.
#define PASS_ON(expression)                                                                        \
    do {                                                                                           \
        __auto_type passedStatus = (expression);                                                   \
        if (passedStatus)                                                                          \
            return passedStatus;                                                                   \
    } while (0)

// A library's objects, by numbers that are never reused, so that a stale handle is noticed.
typedef LIST(void *) Objects;
enum { FIRST_OBJECT = 0x2000 };

static inline uintptr_t addObject(Objects *objects, void *object) {
    APPEND(*objects, object);
    return FIRST_OBJECT + objects->count - 1;
}

static inline void *findObject(const Objects *objects, uintptr_t handle) {
    return handle - FIRST_OBJECT < objects->count ? objects->items[handle - FIRST_OBJECT] : NULL;
}

static inline void destroyObject(Objects *objects, uintptr_t handle) {
    free(objects->items[handle - FIRST_OBJECT]);
    objects->items[handle - FIRST_OBJECT] = NULL;
}

#endif
