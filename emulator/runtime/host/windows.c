// A window is the gap between two buffers, or the part of managed or pinned memory that needs no
// check just now. Finding it takes a pass over all buffers, so it is done only once enough accesses
// have missed to pay for that.
#include "host/windows.h"

#include "host/accesses.h"
#include "memory/migration.h"
#include "memory/poison.h"
#include "streams/queue.h"
#include "support/settings.h"
#include "workers/worker.h"

#include <pthread.h>

enum { MISSES_PER_AIM = 32 };

static LIST(Windows *) opened; // Of the threads that have any.
static pthread_key_t atThreadEnd;

void emuCloseHostWindows(void) {
    while (opened.count) {
        Windows *windows = opened.items[--opened.count];
        // Its thread may be testing one now, and must never see a length from another's start.
        for (unsigned i = 0; i < windows->openedCount; i++) {
            Window *window = &windows->all[windows->opened[i]];
            __atomic_store_n(&window->freeBytes, 0, __ATOMIC_RELAXED);
            window->isListed = false;
        }
        windows->openedCount = 0;
    }
}

static void threadEnds(void *unused) {
    (void)unused;
    emuLock();
    emuCloseHostWindows();
    emuUnlock();
}

static Range freeRangeIn(Buffer *buffer, size_t bytes, bool writes) {
    if (!hostCanAccess(buffer) || buffer->freed || emuWorkUnwaited || buffer->byKernel ||
        (buffer->space == SPACE_MANAGED && emuPagesMatter))
        return (Range){0};
    if (!emuSettings.checks)
        return (Range){buffer->base, buffer->bytes};
    if (!writes || bytes < sizeof(uint32_t)) // A byte that is stored may equal the poison's.
        return (Range){buffer->base, emuWrittenPrefix(buffer)};
    buffer->hostWroteUnseen = buffer->writtenBelow < buffer->bytes;
    return (Range){buffer->base, buffer->bytes};
}

static Range freeRangeAround(uintptr_t address, size_t bytes, bool writes) {
    Buffer *buffer = emuBufferAt(address);
    if (buffer)
        return freeRangeIn(buffer, bytes, writes);
    Range range = {address - SIZE_MAX / 2, SIZE_MAX};
    emuExcludeBuffers(&range, address);
    return (writes && bytes >= sizeof(uint32_t)) || emuExcludeBlankCopies(&range, address)
               ? range
               : (Range){0};
}

void emuAimHostWindow(Window *window, uintptr_t address, size_t bytes, bool writes) {
    static THREAD_LOCAL size_t misses;
    if (++misses < MISSES_PER_AIM + emuBufferCount || emuQueueIsRunning() || !emuTryLock())
        return;
    misses = 0;
    static bool hasKey;
    if (!hasKey)
        hasKey = pthread_key_create(&atThreadEnd, threadEnds) == 0;
    Windows *windows = &emuWorker.windows;
    if (windows->openedCount == 0) {
        pthread_setspecific(atThreadEnd, windows);
        APPEND(opened, windows);
    }
    openFreeWindow(windows, window, freeRangeAround(address, bytes, writes), bytes);
    emuUnlock();
}
