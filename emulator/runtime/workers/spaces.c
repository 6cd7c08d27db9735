// Each __shared__ variable lies far from the others here, so a shared address is the variable's
// number above an offset. A program may add to it or flip its low bits, as a swizzle does, and an
// offset that runs past either end is still traced to the variable that it missed.
#include "workers/spaces.h"

#include "report/failures.h"
#include "report/phrases.h"

enum { OFFSET_BITS = 20, START = 1 << 18 };

static Buffer *ownSharedAt(uintptr_t address) {
    Buffer *buffer = mappedBufferAt(address);
    return buffer && buffer->owner == &emuWorker.shared ? buffer : NULL;
}

cuemuVariableKind cuemuSpaceOf(const void *pointer) {
    requireKernel("address space queries");
    if (isOnOwnStack(&emuWorker.running, (uintptr_t)pointer))
        return CUEMU_VARIABLE_LOCAL;
    const Buffer *buffer = mappedBufferAt((uintptr_t)pointer);
    if (buffer && buffer->space == SPACE_SHARED)
        return ownSharedAt((uintptr_t)pointer) ? CUEMU_VARIABLE_SHARED
                                               : CUEMU_VARIABLE_DYNAMIC_SHARED;
    return buffer && buffer->space == SPACE_CONSTANT ? CUEMU_VARIABLE_CONSTANT
                                                     : CUEMU_VARIABLE_DEVICE;
}

size_t cuemuSharedAddress(const void *pointer) {
    const Buffer *buffer = ownSharedAt((uintptr_t)pointer);
    if (!buffer)
        return 0; // It is a mistake only if it is used.
    size_t offset = (uintptr_t)pointer - buffer->base + START;
    return ((sharedNumberOf(buffer->variable) + 1) << OFFSET_BITS) + offset;
}

static _Noreturn void refuseAddress(Pc pc, const char *space, const char *hint) {
    const Running *by = &emuWorker.running;
    Diagnostic *failure = emuHoldFailure(by, KIND_ILLEGAL_ADDRESS, pc);
    if (!failure->title.length) {
        emuAppend(&failure->title, "this is not an address in %s memory %s", space,
                  emuInThread(by));
        emuAppend(&failure->hint, "%s", hint);
    }
    faultKernel(by, cudaErrorIllegalAddress, failure);
}

void cuemuCheckGlobalAddress(uint64_t address) {
    cuemuVariableKind space = cuemuSpaceOf((const void *)address);
    if (space != CUEMU_VARIABLE_DEVICE && space != CUEMU_VARIABLE_CONSTANT)
        refuseAddress(CALLER(), "global",
                      "a .global operand cannot point to a __shared__ or a local variable. With "
                      "no space in its name, an instruction takes any pointer.");
}

void *emuSharedPointer(uint64_t address, Pc pc) {
    requireKernel("shared memory");
    if (ownSharedAt(address))
        return (void *)address;
    const SharedSpace *space = &emuWorker.shared;
    size_t number = ((uint32_t)address >> OFFSET_BITS) - (size_t)1;
    if (number < space->variables.count && space->variables.items[number].buffer)
        return (char *)space->variables.items[number].buffer->base + address % (1 << OFFSET_BITS) -
               START;
    refuseAddress(pc, "shared",
                  "a .shared operand takes what __cvta_generic_to_shared gives for a pointer into "
                  "the block's own shared memory.");
}

void *cuemuSharedPointer(uint64_t address) {
    return emuSharedPointer(address, CALLER());
}

size_t cuemuDynamicSharedBytes(void) {
    return emuWorker.shared.dynamicBytes;
}
