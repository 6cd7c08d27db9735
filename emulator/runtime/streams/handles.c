// A handle is an index into one list that only grows.
#include "streams/handles.h"

// Clear of null, cudaStreamLegacy and cudaStreamPerThread.
enum { FIRST_HANDLE = 0x1000 };

typedef struct {
    HandleKind kind;
    int device;
    void *object;
} Entry;

static LIST(Entry) entries;

void *emuNewHandle(HandleKind kind, void *object, int device) {
    APPEND(entries, (Entry){kind, device, object});
    return (void *)(FIRST_HANDLE + entries.count - 1);
}

void *emuObjectOf(HandleKind kind, const void *handle) {
    size_t index = (uintptr_t)handle - FIRST_HANDLE;
    return index < entries.count && entries.items[index].kind == kind ? entries.items[index].object
                                                                      : NULL;
}

void emuCloseHandle(const void *handle) {
    entries.items[(uintptr_t)handle - FIRST_HANDLE].object = NULL;
}

void emuCloseHandlesOf(int device) {
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].device == device)
            entries.items[i].object = NULL;
}
