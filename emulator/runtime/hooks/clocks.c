// The host's clocks, so that what a program times can be looked at: see host/timing.h.
#include "host/timing.h"
#include "support/base.h"

#include <sys/time.h>
#include <time.h>

int __real_gettimeofday(struct timeval *now, void *zone);
int __real_timespec_get(struct timespec *now, int base);

int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
    emuCheckClockRead();
    return clock_gettime(clock, now);
}

int __wrap_gettimeofday(struct timeval *now, void *zone) {
    emuCheckClockRead();
    return __real_gettimeofday(now, zone);
}

int __wrap_timespec_get(struct timespec *now, int base) {
    emuCheckClockRead();
    return __real_timespec_get(now, base);
}

clock_t __wrap_clock(void) {
    if (cuemuInKernel())
        return (clock_t)cuemuClock();
    emuCheckClockRead();
    return clock();
}

// std::chrono's now(). A time_point is returned as its count of nanoseconds.
#define CHRONO_CLOCK(name)                                                                         \
    int64_t __real_##name(void);                                                                   \
    int64_t __wrap_##name(void) {                                                                  \
        emuCheckClockRead();                                                                       \
        return __real_##name();                                                                    \
    }

CHRONO_CLOCK(_ZNSt6chrono3_V212steady_clock3nowEv)
CHRONO_CLOCK(_ZNSt6chrono3_V212system_clock3nowEv)
