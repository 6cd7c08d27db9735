// What every function of the runtime API does on its way in and out.
#ifndef CUEMU_API_CALL_H
#define CUEMU_API_CALL_H

#include "cuda_runtime_api.h"
#include "support/settings.h"
#include "support/text.h"

typedef struct {
    const char *name;
    Pc pc;
    bool isLaunch; // <<<...>>>, which returns no error code.
} Call;

extern THREAD_LOCAL Call emuCall;
extern THREAD_LOCAL int emuCurrentDevice;

int emuEnter(Call call);
void emuLeave(const int *unused);

#define TRY(expression)                                                                            \
    do {                                                                                           \
        cudaError_t triedResult = (expression);                                                    \
        if (triedResult != cudaSuccess)                                                            \
            return triedResult;                                                                    \
    } while (0)

// Holds the runtime's lock until the function returns, and notes the caller for messages.
#define ENTER()                                                                                    \
    __attribute__((cleanup(emuLeave), unused)) int entered =                                       \
        emuEnter((Call){__func__, CALLER(), false})

// The same for a call that needs a device in working order.
#define ENTER_DEVICE()                                                                             \
    ENTER();                                                                                       \
    TRY(emuDeviceState())

// The sticky error of the current device, if the host has seen its kernel fail.
cudaError_t emuDeviceState(void);

// Records a failure of the running call and returns its code. The hint may be null.
#define FAIL(error, ...) (emuRecordFailure(error, __VA_ARGS__), (error))
PRINTF_LIKE(3) void emuRecordFailure(cudaError_t error, const char *hint, const char *format, ...);

// The same for cudaErrorNotReady, which is returned but does not become the last error.
cudaError_t emuFailNotReady(const char *hint, const char *cause);

#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return FAIL(cudaErrorInvalidValue, NULL, __VA_ARGS__);                                 \
    } while (0)
#define REQUIRE_POINTER(pointer) REQUIRE(pointer, "its argument `" #pointer "` is null")

// The launch that was just configured is reported at this place.
void emuAttributeLaunch(Pc pc);

// Makes the failure of a launch count as returned, as it is by cudaLaunchKernel.
void emuReturnLaunchFailure(void);

#endif
