// The ways to wait for a host function in a stream that the compiler's hooks do not see. A wait on
// a condition variable starts with its mutex.
#include "streams/queue.h"
#include "workers/worker.h"

#define WAITING_CALL(name)                                                                         \
    int __real_##name(void *object, const void *deadline);                                         \
    int __wrap_##name(void *object, const void *deadline) {                                        \
        int result = __real_##name(object, deadline);                                              \
        if (!runningThread())                                                                      \
            noteHostLooksForSignal();                                                              \
        return result;                                                                             \
    }

WAITING_CALL(pthread_mutex_lock)
WAITING_CALL(sem_wait)
WAITING_CALL(sem_trywait)
WAITING_CALL(sem_timedwait)
