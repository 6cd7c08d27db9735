// A Buffer is one allocation or variable. It has a mapping of its own with a margin on each side,
// so a stray access lands somewhere harmless and can be traced to the buffer that it missed.
#ifndef CUEMU_MEMORY_BUFFER_H
#define CUEMU_MEMORY_BUFFER_H

#include "support/base.h"

typedef enum {
    SPACE_DEVICE,
    SPACE_CONSTANT,
    SPACE_SHARED,
    SPACE_MANAGED,
    SPACE_PINNED,
    SPACE_REGISTERED // The program's own memory, pinned by cudaHostRegister. It has no margins.
} Space;

// Of a buffer from cudaMallocPitch whose rows have padding; else zeros. See checks/pitch.h.
typedef struct {
    size_t pitch, width;
    Pc paddingStoredAt;               // By a kernel.
    const char *kernel, *description; // The second is of the buffer, by that kernel's name for it.
    size_t storedBelow;               // How far that kernel's stores reached.
    Pc misusedAt;                     // By a copy or a fill, which is this call.
    const char *call;
} Pitched;

typedef struct Buffer {
    uintptr_t base;
    size_t bytes;
    size_t usableBytes; // `bytes` while alive, 0 once freed: one comparison checks both.
    Space space;
    int device;
    uint8_t *written;      // A bit per byte.
    size_t writtenBelow;   // All bytes below this offset are known to be written.
    bool hostWroteUnseen;  // The host has written it since, by a way that sets no bits.
    uint8_t *byKernel;     // A bit per byte, kept only for the report.
    uint64_t block;        // Shared memory: the serial of the block that `written` describes.
    const void *owner;     // Shared memory: the SharedSpace that it is part of.
    struct Shadow *shadow; // The checks' own: see checks/shadow.h and checks/watch.h.
    struct Watch *watch;
    uint8_t *pages; // Managed memory: see memory/migration.h.
    Pitched pitched;

    uint64_t serial; // Never reused.
    size_t capacity; // More than `bytes` only for dynamic shared memory.
    uintptr_t mapping;
    size_t mappingBytes;

    const char *name, *elementName; // Either may be null.
    size_t elementBytes;
    const cuemuVariable *variable; // Null for an allocation.
    Pc allocatedAt, freedAt;
    bool freed, freeQueued;
    bool isOfGraph, wasHandedOut; // See api/graph_memory.c.
    bool isArray;                 // A CUDA array.
    bool fromKernel;              // By malloc or new in device code.
    bool addressTaken;            // By cudaGetSymbolAddress.
    struct Buffer *previous, *next;
} Buffer;

// Takes the space, bytes, device, allocatedAt and fromKernel of the description. Null if the
// machine has no memory for it.
Buffer *emuCreateBuffer(Buffer description);
Buffer *emuRegisterHostBuffer(uintptr_t base, size_t bytes, Pc allocatedAt);

// The addresses stay reserved for a while, so that a later use is recognised.
void emuFreeBuffer(Buffer *buffer, Pc freedAt);

// Makes a graph's buffer, freed or not, as new at the same address.
void emuRenewBuffer(Buffer *buffer);

// Tells the layers above that what they know of a buffer no longer holds.
extern void (*emuOnForget)(Buffer *buffer);

extern Buffer *emuLiveBuffers; // Linked by `next`, newest first.
extern size_t emuDeviceBytesUsed[MAX_DEVICES];

// A two-level table from each 4 KiB page to the buffer whose mapping holds it.
enum { PAGE_SHIFT = 12, LEVEL_BITS = 18, LEVEL_MASK = (1 << LEVEL_BITS) - 1 };
extern Buffer **emuPageTable[1 << LEVEL_BITS];

// The buffer that this address is in or near. Registered host memory is not found.
ALWAYS_INLINE Buffer *mappedBufferAt(uintptr_t address) {
    uintptr_t top = address >> (PAGE_SHIFT + LEVEL_BITS);
    Buffer **pages = top <= LEVEL_MASK ? emuPageTable[top] : NULL;
    return pages ? pages[(address >> PAGE_SHIFT) & LEVEL_MASK] : NULL;
}

// The same, with registered host memory.
Buffer *emuBufferAt(uintptr_t address);
Buffer *emuRegisteredOverlap(uintptr_t base, size_t bytes);

// The addresses from `begin` on, `bytes` of them. It may wrap around the end of the address space.
typedef struct {
    uintptr_t begin;
    size_t bytes;
} Range;

// Shrinks a range around `address` until it leaves out `hole`, which must not hold the address.
void emuExcludeRange(Range *range, uintptr_t address, Range hole);

// The same for every buffer, freed or not, with its margins. There are emuBufferCount of them.
void emuExcludeBuffers(Range *range, uintptr_t address);
extern size_t emuBufferCount;

ALWAYS_INLINE bool holds(const Buffer *buffer, uintptr_t address, size_t bytes) {
    size_t offset = address - buffer->base;
    return offset < buffer->usableBytes && bytes <= buffer->usableBytes - offset;
}

static inline bool hostCanAccess(const Buffer *buffer) {
    return buffer->space >= SPACE_MANAGED;
}

// In host code, nvcc gives a device variable's name the address of a stand-in in host memory. Here
// the name has the real address, which the host is not meant to have unless it asked.
static inline bool isBareSymbol(const Buffer *buffer) {
    return buffer && buffer->variable && !hostCanAccess(buffer) && !buffer->addressTaken;
}

static inline bool isPinned(const Buffer *buffer) {
    return buffer->space >= SPACE_PINNED;
}

#endif
