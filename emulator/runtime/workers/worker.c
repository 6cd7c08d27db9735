// The program declares members of the Worker as variables of its own, so each gets a symbol here.
#include "workers/worker.h"

#include "report/stop.h"

#include <pthread.h>

THREAD_LOCAL Worker emuWorker;

#define EXPORT(symbol, member)                                                                     \
    __asm__(".globl " #symbol "\n.type " #symbol ", %%tls_object\n.set " #symbol                   \
            ", emuWorker + %c0" ::"i"(offsetof(Worker, member)))

// Never called: an asm statement can have operands only within a function.
__attribute__((used)) static void exportMembers(void) {
    EXPORT(cuemuThreadIdx, running.position.index);
    EXPORT(cuemuThreadNumber, running.position.number);
    EXPORT(cuemuBlockIdx, running.blockIdx);
    EXPORT(cuemuBlockDim, running.blockDim);
    EXPORT(cuemuGridDim, running.gridDim);
    EXPORT(cuemuStepsLeft, stepsLeft);
    EXPORT(cuemuCounting, counting);
    EXPORT(cuemuWindows, windows.all);
}

void emuRefuseOnHost(const char *feature) {
    emuUnsupported(NULL, emuPhrase("%s in host code", feature));
}

void emuLeaveLaunch(void) {
    _longjmp(emuWorker.leave, 1);
}

static void freeBlock(Block *block) {
    for (size_t i = 0; i < MAX_BLOCK_THREADS; i++) {
        free(block->extras[i].pipeline);
        free(block->extras[i].loops);
        free(block->extras[i].calls);
    }
    free(block->groups);
    free(block);
}

static void freeWorker(void *argument) {
    Worker *worker = argument;
    for (size_t i = 0; i < worker->spareBlocks.count; i++)
        freeBlock(worker->spareBlocks.items[i]);
    free(worker->spareBlocks.items);
    free(worker->setAside.items);
    emuFreeStacks(&worker->stacks);
    emuLock();
    emuFreeShared(&worker->shared);
    emuUnlock();
    emuFreeScreen(&worker->screen);
    emuFreeReplay(&worker->replay);
}

static pthread_key_t atThreadEnd;

static void makeKey(void) {
    pthread_key_create(&atThreadEnd, freeWorker);
}

void emuPrepareWorker(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, makeKey);
    pthread_setspecific(atThreadEnd, &emuWorker);
    emuProvideSignalStack();
    emuWorker.screen.windows = &emuWorker.windows;
    emuWorker.screen.traffic = &emuWorker.traffic;
}

int cuemuInKernel(void) {
    return emuWorker.mode != MODE_HOST;
}
