// -fsanitize=thread replaces C++'s own atomics, which std::shared_ptr and every static local use,
// with calls. These do the work, always with the strongest ordering.
#include "hooks/hooks.h"

#include "host/accesses.h"
#include "streams/queue.h"

#define ORDER __ATOMIC_SEQ_CST

// The host may be polling a flag in memory that it shares with a kernel.
static void noteAtomic(const volatile void *address, size_t bytes, bool writes, Pc pc) {
    if (!runningThread()) {
        noteHostLooksForSignal();
        emuExcuseHostPeek((uintptr_t)address);
        emuAnyAccess((const void *)address, bytes, writes, STYLE_VOLATILE, pc);
    } else if (mappedBufferAt((uintptr_t)address)) {
        emuWorker.running.control->getInOrder();
    }
}

#define UPDATE_HOOK(bits, name, builtin)                                                           \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *at,                       \
                                                uint##bits##_t value) {                            \
        noteAtomic(at, sizeof value, true, CALLER());                                              \
        return builtin(at, value, ORDER);                                                          \
    }

#define COMPARE_HOOK(bits, name)                                                                   \
    int __tsan_atomic##bits##_##name(volatile uint##bits##_t *at, uint##bits##_t *expected,        \
                                     uint##bits##_t value) {                                       \
        noteAtomic(at, sizeof value, false, CALLER());                                             \
        return __atomic_compare_exchange_n(at, expected, value, false, ORDER, ORDER);              \
    }

#define HOOKS_FOR_BITS(bits)                                                                       \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *at) {                 \
        noteAtomic(at, sizeof *at, false, CALLER());                                               \
        return __atomic_load_n(at, ORDER);                                                         \
    }                                                                                              \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                     \
        volatile uint##bits##_t *at, uint##bits##_t expected, uint##bits##_t value) {              \
        noteAtomic(at, sizeof value, false, CALLER());                                             \
        return __sync_val_compare_and_swap(at, expected, value);                                   \
    }                                                                                              \
    COMPARE_HOOK(bits, compare_exchange_strong)                                                    \
    COMPARE_HOOK(bits, compare_exchange_weak)                                                      \
    UPDATE_HOOK(bits, store, __atomic_exchange_n)                                                  \
    UPDATE_HOOK(bits, exchange, __atomic_exchange_n)                                               \
    UPDATE_HOOK(bits, fetch_add, __atomic_fetch_add)                                               \
    UPDATE_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                               \
    UPDATE_HOOK(bits, fetch_and, __atomic_fetch_and)                                               \
    UPDATE_HOOK(bits, fetch_or, __atomic_fetch_or)                                                 \
    UPDATE_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                               \
    UPDATE_HOOK(bits, fetch_nand, __atomic_fetch_nand)

HOOKS_FOR_BITS(8)
HOOKS_FOR_BITS(16)
HOOKS_FOR_BITS(32)
HOOKS_FOR_BITS(64)

void __tsan_atomic_thread_fence(void) {
    __atomic_thread_fence(ORDER);
}

void __tsan_atomic_signal_fence(void) {}
