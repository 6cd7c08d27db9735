// Finding the buffer of an address takes no lock, since workers do it all the time. Creating and
// freeing take one, since each worker makes its own shared memory.
#include "memory/buffer.h"

#include "memory/bits.h"
#include "support/settings.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

Buffer **emuPageTable[1 << LEVEL_BITS];
Buffer *emuLiveBuffers;
size_t emuDeviceBytesUsed[MAX_DEVICES];
size_t emuBufferCount;
void (*emuOnForget)(Buffer *buffer);

static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static LIST(Buffer *) registered;

// Freed buffers whose addresses are still reserved, oldest first.
static struct {
    Buffer *oldest, *newest;
    size_t bytes;
} quarantine;

static Buffer *resting; // Freed buffers that a graph may renew.

static void setPages(const Buffer *buffer, Buffer *owner) {
    uintptr_t end = (buffer->mapping + buffer->mappingBytes) >> PAGE_SHIFT;
    for (uintptr_t page = buffer->mapping >> PAGE_SHIFT; page < end; page++) {
        Buffer ***pages = &emuPageTable[page >> LEVEL_BITS];
        if (!*pages)
            *pages = emuAllocate(sizeof(Buffer *) << LEVEL_BITS);
        (*pages)[page & LEVEL_MASK] = owner;
    }
}

static void shrinkQuarantine(size_t limit) {
    while (quarantine.oldest && quarantine.bytes > limit) {
        Buffer *buffer = quarantine.oldest;
        quarantine.oldest = buffer->next;
        quarantine.bytes -= buffer->mappingBytes;
        setPages(buffer, NULL);
        munmap((void *)buffer->mapping, buffer->mappingBytes);
        free(buffer);
        emuBufferCount--;
    }
}

static bool mapWithMargins(Buffer *buffer) {
    // Wide enough for an index that is several times too large, where address space is free.
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t margin = emuSettings.addressSpaceLimited ? MIN(buffer->bytes / 8, MIB)
                                                    : MIN(buffer->bytes * 4, 64 * MIB);
    size_t before = roundUp(margin / 4 + 1, page);
    size_t after = roundUp(margin + (emuSettings.addressSpaceLimited ? 16 : 64) * KIB, page);
    size_t middle = roundUp(buffer->bytes, page);
    char *mapping = mmap(NULL, before + middle + after, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    if (middle >= 4 * MIB)
        madvise(mapping + before, middle, MADV_HUGEPAGE);
    buffer->mapping = (uintptr_t)mapping;
    buffer->mappingBytes = before + middle + after;
    buffer->base = buffer->mapping + before;
    setPages(buffer, buffer);
    return true;
}

// cudaMalloc hands out multiples of 512 bytes.
static size_t chargedBytes(const Buffer *buffer) {
    return buffer->space == SPACE_DEVICE && !buffer->fromKernel ? roundUp(buffer->capacity, 512)
                                                                : 0;
}

static void freeBookkeeping(Buffer *buffer) {
    emuFreeSparse(buffer->written, bitmapBytes(buffer->capacity));
    emuFreeSparse(buffer->byKernel, bitmapBytes(buffer->capacity));
    free(buffer->pages);
    buffer->written = buffer->byKernel = buffer->pages = NULL;
    if (emuOnForget)
        emuOnForget(buffer);
}

static bool bringToLife(Buffer *buffer) {
    static uint64_t created;
    buffer->serial = ++created;
    buffer->usableBytes = buffer->capacity = buffer->bytes;
    buffer->written = emuAllocateSparse(bitmapBytes(buffer->bytes));
    if (emuSettings.reportPath && buffer->space != SPACE_SHARED)
        buffer->byKernel = emuAllocateSparse(bitmapBytes(buffer->bytes));
    bool isMapped = buffer->mapping || buffer->space == SPACE_REGISTERED;
    if (!buffer->written || !(isMapped || mapWithMargins(buffer))) {
        freeBookkeeping(buffer);
        return false;
    }
    if (isPinned(buffer)) // Host memory can be written by code that the hooks do not see.
        emuSetBits(buffer->written, 0, buffer->bytes, true);
    buffer->next = emuLiveBuffers;
    if (emuLiveBuffers)
        emuLiveBuffers->previous = buffer;
    emuLiveBuffers = buffer;
    emuDeviceBytesUsed[buffer->device] += chargedBytes(buffer);
    return true;
}

static Buffer *addBuffer(Buffer description) {
    Buffer *buffer = emuCopyOf(&description, sizeof description);
    if (!bringToLife(buffer)) {
        free(buffer);
        return NULL;
    }
    emuBufferCount++;
    return buffer;
}

Buffer *emuCreateBuffer(Buffer description) {
    pthread_mutex_lock(&changing);
    Buffer *buffer = addBuffer(description);
    if (!buffer) {
        shrinkQuarantine(0);
        buffer = addBuffer(description);
    }
    pthread_mutex_unlock(&changing);
    return buffer;
}

Buffer *emuRegisterHostBuffer(uintptr_t base, size_t bytes, Pc allocatedAt) {
    Buffer *buffer = addBuffer((Buffer){
        .space = SPACE_REGISTERED, .base = base, .bytes = bytes, .allocatedAt = allocatedAt});
    if (buffer)
        APPEND(registered, buffer);
    return buffer;
}

static void unregister(Buffer *buffer) {
    for (size_t i = 0; i < registered.count; i++)
        if (registered.items[i] == buffer)
            registered.items[i] = registered.items[--registered.count];
    free(buffer);
    emuBufferCount--;
}

static void endLife(Buffer *buffer) {
    *(buffer->previous ? &buffer->previous->next : &emuLiveBuffers) = buffer->next;
    if (buffer->next)
        buffer->next->previous = buffer->previous;
    emuDeviceBytesUsed[buffer->device] -= chargedBytes(buffer);
    freeBookkeeping(buffer);
}

static void retire(Buffer *buffer, Pc freedAt) {
    endLife(buffer);
    if (buffer->space == SPACE_REGISTERED) {
        unregister(buffer);
        return;
    }
    buffer->freed = true;
    buffer->freedAt = freedAt;
    buffer->usableBytes = 0;
    buffer->next = NULL;
    madvise((void *)buffer->mapping, buffer->mappingBytes, MADV_DONTNEED);
    if (buffer->isOfGraph) {
        buffer->next = resting;
        resting = buffer;
        return;
    }

    shrinkQuarantine(1024 * MIB); // First, so that the newest is kept whatever its size.
    *(quarantine.oldest ? &quarantine.newest->next : &quarantine.oldest) = buffer;
    quarantine.newest = buffer;
    quarantine.bytes += buffer->mappingBytes;
    if (emuSettings.addressSpaceLimited)
        shrinkQuarantine(32 * MIB);
}

void emuFreeBuffer(Buffer *buffer, Pc freedAt) {
    pthread_mutex_lock(&changing);
    retire(buffer, freedAt);
    pthread_mutex_unlock(&changing);
}

void emuRenewBuffer(Buffer *buffer) {
    pthread_mutex_lock(&changing);
    if (buffer->freed) {
        Buffer **link = &resting;
        while (*link != buffer)
            link = &(*link)->next;
        *link = buffer->next;
    } else {
        endLife(buffer);
    }
    buffer->previous = NULL;
    buffer->freed = buffer->freeQueued = false;
    buffer->writtenBelow = 0;
    if (!bringToLife(buffer))
        emuOutOfMemory();
    pthread_mutex_unlock(&changing);
}

void emuExcludeRange(Range *range, uintptr_t address, Range hole) {
    size_t below = MIN(address - range->begin, address - (hole.begin + hole.bytes));
    size_t above = MIN(range->begin + range->bytes - address, hole.begin - address);
    *range = (Range){address - below, below + above};
}

void emuExcludeBuffers(Range *range, uintptr_t address) {
    const Buffer *lists[] = {emuLiveBuffers, quarantine.oldest, resting};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Buffer *buffer = lists[i]; buffer; buffer = buffer->next)
            emuExcludeRange(range, address,
                            buffer->mapping ? (Range){buffer->mapping, buffer->mappingBytes}
                                            : (Range){buffer->base, buffer->bytes});
}

Buffer *emuRegisteredOverlap(uintptr_t base, size_t bytes) {
    for (size_t i = 0; i < registered.count; i++) {
        Buffer *buffer = registered.items[i];
        if (base < buffer->base + buffer->bytes && buffer->base < base + bytes)
            return buffer;
    }
    return NULL;
}

Buffer *emuBufferAt(uintptr_t address) {
    Buffer *buffer = mappedBufferAt(address);
    return buffer ? buffer : emuRegisteredOverlap(address, 1);
}
