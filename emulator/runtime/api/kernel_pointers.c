// Only C++ can unpack a kernel's arguments, so each cast of a kernel to void * leaves a function
// here that does: see rewriter/kernel_pointers.c.
#include "api/call.h"

typedef struct {
    const void *kernel;
    void (*call)(const void *kernel, void **arguments);
} Kept;

static LIST(Kept) kept;

static Kept find(const void *kernel) {
    Kept found = {0};
    emuLock();
    for (size_t i = 0; i < kept.count; i++)
        if (kept.items[i].kernel == kernel)
            found = kept.items[i];
    emuUnlock();
    return found;
}

void cuemuKeepKernel(const void *kernel, void (*call)(const void *kernel, void **arguments)) {
    if (cuemuInKernel() || find(kernel).call)
        return;
    emuLock();
    APPEND(kept, (Kept){kernel, call});
    emuUnlock();
}

void cuemuCallKernel(const void *kernel, void **arguments) {
    Kept found = find(kernel);
    if (!found.call)
        cuemuUnsupported("launching a kernel whose address was stored as a void pointer, unless a "
                         "function casts it by name: (void *)myKernel");
    found.call(kernel, arguments);
}
