// Helpers are started on first need and stay. Waking a sleeping thread takes longer than many a
// launch, so a helper spins for a moment before it sleeps.
#include "support/cores.h"

#include "support/settings.h"
#include "support/stacks.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SPINS = 400, YIELDS = 200, NAP_MICROSECONDS = 50, HELPER_STACK = 1 << 20 };

static struct {
    void (*run)(void *argument, unsigned core);
    void *argument;
    atomic_uint number; // Helpers sleep until it changes.
    atomic_uint cores;  // 0 once the caller has finished its part: latecomers stay out.
    atomic_uint inside, asleep;
} job;

static THREAD_LOCAL bool isHelper;

bool emuIsHelperCore(void) {
    return isHelper;
}

void emuWaitALittle(unsigned *rounds) {
    if (++*rounds > SPINS + YIELDS)
        usleep(NAP_MICROSECONDS);
    else if (*rounds > SPINS)
        sched_yield();
#ifdef __x86_64__
    else
        __builtin_ia32_pause();
#endif
}

static void awaitJobAfter(unsigned number) {
    for (unsigned rounds = 0; rounds < SPINS + YIELDS && job.number == number;)
        emuWaitALittle(&rounds);
    while (job.number == number) {
        job.asleep++;
        syscall(SYS_futex, &job.number, FUTEX_WAIT_PRIVATE, number, NULL, NULL, 0);
        job.asleep--;
    }
}

static void *help(void *argument) {
    unsigned core = (unsigned)(uintptr_t)argument;
    isHelper = true;
    emuProvideSignalStack();
    for (;;) {
        job.inside++;
        unsigned number = job.number;
        if (core < job.cores)
            job.run(job.argument, core);
        job.inside--;
        awaitJobAfter(number);
    }
    return NULL;
}

// A machine that will not give another thread is no error: the work takes longer.
static void startHelpers(unsigned cores) {
    static unsigned started = 1;
    if (started >= cores)
        return;
    sigset_t blocked, before; // Signals from outside are for the program's own threads.
    sigfillset(&blocked);
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, HELPER_STACK);
    for (pthread_t thread; started < cores; started++)
        pthread_create(&thread, &attributes, help, (void *)(uintptr_t)started);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void emuRunOnCores(unsigned cores, void (*run)(void *argument, unsigned core), void *argument) {
    if (cores > 1) {
        job.run = run;
        job.argument = argument;
        job.cores = cores;
        job.number++;
        startHelpers(cores);
        if (job.asleep)
            syscall(SYS_futex, &job.number, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
    }
    run(argument, 0);
    job.cores = 0;
    for (unsigned rounds = 0; cores > 1 && job.inside;)
        emuWaitALittle(&rounds);
}

typedef struct {
    void (*run)(void *argument, size_t index);
    void *argument;
    size_t count;
    atomic_size_t next;
} Loop;

static void takeIndices(void *argument, unsigned core) {
    (void)core;
    Loop *loop = argument;
    for (size_t index; (index = loop->next++) < loop->count;)
        loop->run(loop->argument, index);
}

void emuForEachOnCores(size_t count, void (*run)(void *argument, size_t index), void *argument) {
    Loop loop = {run, argument, count, 0};
    emuRunOnCores((unsigned)MIN(count, emuSettings.workers), takeIndices, &loop);
}
