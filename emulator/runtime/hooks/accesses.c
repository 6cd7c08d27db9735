// With -fsanitize=thread, the compiler calls one of these before each load and store. A hook tries
// the window of its place first, and goes further only if that misses.
#include "host/accesses.h"
#include "checks/bad_address.h"
#include "hooks/hooks.h"
#include "host/windows.h"
#include "process/lifetime.h"
#include "streams/queue.h"
#include "workers/access.h"
#include "workers/lockstep.h"
#include "workers/watchdog.h"

ALWAYS_INLINE void hostAccess(Access access) {
    if (hostAccessMatters(access.address))
        emuHostAccess(access);
}

ALWAYS_INLINE void missWindow(Window *window, uintptr_t address, size_t bytes, bool writes, Pc pc) {
    if (emuWorker.mode != MODE_HOST) {
        deviceAccess((Access){&emuWorker.running, address, bytes, pc, writes, STYLE_PLAIN}, window);
        return;
    }
    hostAccess((Access){NULL, address, bytes, pc, writes, STYLE_PLAIN});
    emuAimHostWindow(window, address, bytes, writes);
}

// Calls are at least this far apart, so the places in one loop seldom share a window.
enum { BYTES_PER_PLACE = 8 };

#define PLAIN_HOOK(name, size, writes)                                                             \
    NOINLINE void emuMiss_##name(uintptr_t address, Window *window, uintptr_t unused, Pc pc) {     \
        (void)unused;                                                                              \
        missWindow(window, address, size, writes, pc);                                             \
    }                                                                                              \
    void __tsan_##name(uintptr_t address) {                                                        \
        Window *window = windowOf(&emuWorker.windows, size, writes, CALLER() / BYTES_PER_PLACE);   \
        size_t offset = address - window->begin;                                                   \
        if (offset >= window->freeBytes && !settleInWindow(window, offset, size, writes))          \
            emuMiss_##name(address, window, 0, CALLER());                                          \
    }                                                                                              \
    void __tsan_unaligned_##name(uintptr_t) __attribute__((alias("__tsan_" #name)));

#define VOLATILE_HOOK(name, size, writes)                                                          \
    void __tsan_volatile_##name(uintptr_t address) {                                               \
        volatileAccess(                                                                            \
            (Access){runningThread(), address, size, CALLER(), writes, STYLE_VOLATILE});           \
    }                                                                                              \
    void __tsan_unaligned_volatile_##name(uintptr_t)                                               \
        __attribute__((alias("__tsan_volatile_" #name)));

void emuAnyAccess(const void *address, size_t bytes, bool writes, AccessStyle style, Pc pc) {
    Access access = {runningThread(), (uintptr_t)address, bytes, pc, writes, style};
    if (bytes && access.by)
        emuDeviceAccess(&access);
    else if (bytes)
        hostAccess(access);
}

static void volatileAccess(Access access) {
    const Running *by = access.by;
    if (by && !isOnOwnStack(by, access.address)) {
        const Buffer *buffer = mappedBufferAt(access.address);
        if (!buffer || buffer->space != SPACE_SHARED) // It may be a signal to another block.
            by->control->getInOrder();
        emuKeepInStep(&access);
        if (access.writes) {
            by->warp->wroteVolatile |= laneBit(threadNumber(by));
            emuWorker.watchdog.signalled = true;
        } else { // Other threads may run here, before the checks and the load, not between them.
            emuNotePoll(access.address, access.pc);
        }
    }
    if (!by && !access.writes)
        noteHostLooksForSignal();
    emuAnyAccess((const void *)access.address, access.bytes, access.writes, access.style,
                 access.pc);
}

// PTX's loads and stores for signalling, which are reported even where no others are.
static void signalAt(const void *address, size_t bytes, bool writes, Pc pc) {
    Access access = {runningThread(), (uintptr_t)address, bytes, pc, writes, STYLE_VOLATILE};
    if (access.by && access.address % bytes)
        emuFaultOnAlignment(&access, bytes);
    volatileAccess(access);
}

uint64_t cuemuLoadVolatile(const void *address, size_t bytes) {
    signalAt(address, bytes, false, CALLER());
    uint64_t bits = 0;
    memcpy(&bits, address, bytes);
    return bits;
}

void cuemuStoreVolatile(void *address, size_t bytes, uint64_t bits) {
    signalAt(address, bytes, true, CALLER());
    memcpy(address, &bits, bytes);
}

PLAIN_ACCESSES(PLAIN_HOOK)
PLAIN_ACCESSES(VOLATILE_HOOK)

void __tsan_read_range(const void *address, size_t bytes) {
    noteRead(address, bytes, CALLER());
}

void __tsan_write_range(const void *address, size_t bytes) {
    noteWrite(address, bytes, CALLER());
}

// A pointer to a vtable is loaded and stored like any other.
void __tsan_vptr_read(uintptr_t) __attribute__((alias("__tsan_read8")));
void __tsan_vptr_update(uintptr_t) __attribute__((alias("__tsan_write8")));

void __tsan_init(void) {
    cuemuStartUp();
}

// What the real ThreadSanitizer needs to know, and the emulator does not.
#define UNUSED_HOOK(name)                                                                          \
    void __tsan_##name(void) {}
UNUSED_HOOK(func_entry)
UNUSED_HOOK(func_exit)
UNUSED_HOOK(ignore_thread_begin)
UNUSED_HOOK(ignore_thread_end)
UNUSED_HOOK(mutex_destroy)
UNUSED_HOOK(mutex_pre_lock)
UNUSED_HOOK(mutex_post_lock)
UNUSED_HOOK(mutex_pre_unlock)
UNUSED_HOOK(mutex_post_unlock)
UNUSED_HOOK(mutex_pre_signal)
UNUSED_HOOK(mutex_post_signal)
