// Asynchronous copies to shared memory. A GPU may land one at any moment between its start and the
// wait, so the destination counts as written at both ends, and as holding nothing in between.
#include "checks/bad_address.h"
#include "checks/race_hints.h"
#include "report/stop.h"
#include "workers/access.h"

typedef struct {
    Access write;
    unsigned char bytes[16];
    size_t batch;
} AsyncCopy;

typedef struct Pipeline {
    uint64_t block; // What an earlier block's thread left pending is void.
    size_t committed, count, capacity;
    AsyncCopy copies[];
} Pipeline;

// With room for one more copy.
static Pipeline *runningPipeline(void) {
    requireKernel("asynchronous copies to shared memory");
    ThreadExtras *extras = extrasOf(&emuWorker.running);
    Pipeline *pipeline = extras->pipeline;
    if (!pipeline || pipeline->count == pipeline->capacity) {
        size_t capacity = pipeline ? 2 * pipeline->capacity : 4;
        extras->pipeline = emuAllocate(sizeof *pipeline + capacity * sizeof(AsyncCopy));
        if (pipeline)
            memcpy(extras->pipeline, pipeline,
                   sizeof *pipeline + pipeline->count * sizeof(AsyncCopy));
        free(pipeline);
        pipeline = extras->pipeline;
        pipeline->capacity = capacity;
    }
    if (pipeline->block != emuWorker.running.block->serial)
        pipeline->count = 0;
    pipeline->block = emuWorker.running.block->serial;
    return pipeline;
}

static void markInFlight(const Access *write, bool inFlight) {
    Buffer *buffer = mappedBufferAt(write->address);
    if (emuWorker.mode == MODE_UNCHECKED || !buffer || !holds(buffer, write->address, write->bytes))
        return;
    size_t offset = write->address - buffer->base;
    if (emuWorker.mode == MODE_SCREENED) {
        if (buffer->space != SPACE_SHARED)
            abandonRun(write->by);
        emuScreenCopyInFlight(buffer, write, inFlight);
        if (!inFlight)
            emuScreenAccess(&emuWorker.screen, buffer, write, NULL);
        return;
    }
    emuSetBits(buffer->written, offset, write->bytes, !inFlight);
    buffer->writtenBelow = MIN(buffer->writtenBelow, offset);
    if (!inFlight) {
        settleRacingWrite();
        checkRaces(buffer, *write);
    }
}

static void startCopy(void *shared, const void *global, size_t bytes, size_t zeroFillBytes, Pc pc) {
    Pipeline *pipeline = runningPipeline();
    const Running *by = &emuWorker.running;
    if ((bytes != 4 && bytes != 8 && bytes != 16) || zeroFillBytes > bytes)
        emuUnsupported(by, "an asynchronous copy of other than 4, 8 or 16 bytes; nor does a GPU");
    Access read = {by, (uintptr_t)global, bytes - zeroFillBytes, pc, false, STYLE_PLAIN};
    AsyncCopy copy = {.write = {by, (uintptr_t)shared, bytes, pc, true, STYLE_PLAIN},
                      .batch = pipeline->committed};
    if (copy.write.address % bytes)
        emuFaultOnAlignment(&copy.write, bytes);
    if (read.bytes && read.address % bytes)
        emuFaultOnAlignment(&read, bytes);
    if (read.bytes)
        emuDeviceAccess(&read);
    if (emuWorker.mode == MODE_EXACT)
        emuNoteAsyncCopy(pc);
    emuDeviceAccess(&copy.write);
    memcpy(copy.bytes, global, read.bytes);
    emuPoison(copy.write.address, bytes);
    markInFlight(&copy.write, true);
    pipeline->copies[pipeline->count++] = copy;
}

void cuemuPipelineCopy(void *shared, const void *global, size_t bytes, size_t zeroFillBytes) {
    startCopy(shared, global, bytes, zeroFillBytes, CALLER());
}

void cuemuPipelineCommit(void) {
    runningPipeline()->committed++;
}

// As on a GPU, what is not aligned, or goes another way, is copied at once.
void cuemuGroupCopy(void *to, const void *from, size_t bytes, size_t rank, size_t threads) {
    size_t alignment = (uintptr_t)to | (uintptr_t)from | bytes | 16, piece = alignment & -alignment;
    bool isAsync = piece >= 4 && cuemuSpaceOf(to) == CUEMU_VARIABLE_SHARED &&
                   cuemuSpaceOf(from) == CUEMU_VARIABLE_DEVICE;
    const Running *by = &emuWorker.running;
    for (size_t at = rank * piece; at < bytes; at += threads * piece) {
        if (isAsync) {
            startCopy((char *)to + at, (const char *)from + at, piece, 0, CALLER());
            continue;
        }
        emuDeviceAccess(&(Access){by, (uintptr_t)from + at, piece, CALLER(), false, STYLE_PLAIN});
        emuDeviceAccess(&(Access){by, (uintptr_t)to + at, piece, CALLER(), true, STYLE_PLAIN});
        memcpy((char *)to + at, (const char *)from + at, piece);
    }
}

static void land(const AsyncCopy *copy) {
    markInFlight(&copy->write, false);
    memcpy((void *)copy->write.address, copy->bytes, copy->write.bytes);
}

void cuemuPipelineWait(size_t batchesLeftPending) {
    Pipeline *pipeline = runningPipeline();
    size_t kept = 0;
    for (size_t i = 0; i < pipeline->count; i++) {
        const AsyncCopy *copy = &pipeline->copies[i];
        if (copy->batch + batchesLeftPending < pipeline->committed)
            land(copy);
        else
            pipeline->copies[kept++] = *copy;
    }
    pipeline->count = kept;
}
