// Memory for the runtime itself, which comes straight from the C library and the kernel so that the
// checks never see it.
#include "support/base.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { SMALLEST_MAPPED = 64 << 10, HUGE_PAGE = 2 << 20 };

void emuOutOfMemory(void) {
    fflush(stdout);
    fputs("cuemu: error: the emulator ran out of memory\n"
          "  hint: use a smaller size, or skip the checks with --fast or CUEMU_CHECKS=0.\n",
          stderr);
    _exit(1);
}

static void *orGiveUp(void *memory) {
    if (!memory)
        emuOutOfMemory();
    return memory;
}

void *emuAllocate(size_t bytes) {
    return orGiveUp(calloc(1, MAX(bytes, 1)));
}

void *emuAllocateAligned(size_t bytes) {
    void *memory = aligned_alloc(CACHE_LINE, bytes);
    if (!memory)
        emuOutOfMemory();
    return memset(memory, 0, bytes);
}

void *emuCopyOf(const void *memory, size_t bytes) {
    return memcpy(emuAllocate(bytes), memory, bytes);
}

void *emuGrow(void *items, size_t *capacity, size_t itemBytes) {
    *capacity = MAX(*capacity * 2, 16);
    return orGiveUp(realloc(items, *capacity * itemBytes));
}

void *emuAllocateSparse(size_t bytes) {
    if (bytes < SMALLEST_MAPPED)
        return calloc(1, MAX(bytes, 1));
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    if (bytes >= 2 * HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE); // Page faults would cost more than the checks.
    return memory;
}

void emuFreeSparse(void *memory, size_t bytes) {
    if (bytes < SMALLEST_MAPPED)
        free(memory);
    else if (memory)
        munmap(memory, bytes);
}

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void emuLock(void) {
    pthread_mutex_lock(&lock);
}

bool emuTryLock(void) {
    return pthread_mutex_trylock(&lock) == 0;
}

void emuUnlock(void) {
    pthread_mutex_unlock(&lock);
}

double emuSeconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint64_t emuDigest(uint64_t seed, const void *memory, size_t bytes) {
    uint64_t digest = seed;
    for (size_t at = 0; at < bytes; at += sizeof digest) {
        uint64_t word = 0;
        memcpy(&word, (const char *)memory + at, MIN(sizeof word, bytes - at));
        digest = (digest ^ word) * 0x9e3779b97f4a7c15u;
        digest ^= digest >> 32;
    }
    return digest;
}
