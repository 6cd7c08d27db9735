// A variable declared in a kernel is first met by whichever worker gets there, hence the lock.
#include "memory/variables.h"

#include "memory/bits.h"

#include <pthread.h>

typedef struct {
    Buffer *buffer;
    void *initial;             // Null means zeros.
    void *values[MAX_DEVICES]; // Of the devices not selected; null means the initial value.
} Variable;

static LIST(Variable *) perDevice;
static int selectedDevice;

void emuNameAfter(Buffer *buffer, const cuemuVariable *source) {
    buffer->variable = source;
    buffer->name = source->name;
    buffer->elementName = source->elementName;
    buffer->elementBytes = source->elementBytes;
}

static Buffer *define(const cuemuVariable *source, const void *initial) {
    Space space = source->kind == CUEMU_VARIABLE_MANAGED    ? SPACE_MANAGED
                  : source->kind == CUEMU_VARIABLE_CONSTANT ? SPACE_CONSTANT
                                                            : SPACE_DEVICE;
    Buffer *buffer = emuCreateBuffer((Buffer){.space = space, .bytes = source->bytes});
    if (!buffer)
        return NULL;
    emuNameAfter(buffer, source);
    emuSetBits(buffer->written, 0, buffer->bytes, true);
    if (initial)
        memcpy((void *)buffer->base, initial, buffer->bytes);
    if (space != SPACE_MANAGED) {
        Variable *variable = emuAllocate(sizeof *variable);
        variable->buffer = buffer;
        variable->initial = initial ? emuCopyOf(initial, buffer->bytes) : NULL;
        APPEND(perDevice, variable);
    }
    return buffer;
}

Buffer *emuBufferOfVariable(cuemuVariable *source, const void *initial) {
    static pthread_mutex_t defining = PTHREAD_MUTEX_INITIALIZER;
    if (UNLIKELY(!__atomic_load_n(&source->state, __ATOMIC_ACQUIRE))) {
        pthread_mutex_lock(&defining);
        if (!source->state)
            __atomic_store_n(&source->state, define(source, initial), __ATOMIC_RELEASE);
        pthread_mutex_unlock(&defining);
    }
    return source->state;
}

static void load(Variable *variable, int device) {
    Buffer *buffer = variable->buffer;
    const void *value = variable->values[device] ? variable->values[device] : variable->initial;
    if (value)
        memcpy((void *)buffer->base, value, buffer->bytes);
    else
        memset((void *)buffer->base, 0, buffer->bytes);
    free(variable->values[device]);
    variable->values[device] = NULL;
    emuOnForget(buffer);
}

void emuSelectVariables(int device) {
    for (size_t i = 0; device != selectedDevice && i < perDevice.count; i++) {
        Variable *variable = perDevice.items[i];
        variable->values[selectedDevice] =
            emuCopyOf((void *)variable->buffer->base, variable->buffer->bytes);
        load(variable, device);
    }
    selectedDevice = device;
}

void emuResetVariables(int device) {
    emuSelectVariables(device);
    for (size_t i = 0; i < perDevice.count; i++)
        load(perDevice.items[i], device);
}
