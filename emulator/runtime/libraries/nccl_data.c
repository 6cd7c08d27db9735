// An exchange is two tasks in each rank's stream. The first gives the rank's data to a staging
// area, and the second, ordered after every rank's first, takes the result. So a task touches only
// its own device's memory, a call may be in place, and every rank gets the same bits: ranks add in
// order. Where another process needs the data, the first task copies it out, and runs at once.
#include "libraries/nccl_ranks.h"

#include "cuemu/small_float_bits.h"
#include "streams/handles.h"
#include "streams/queue.h"

static const size_t typeBytes[ncclNumTypes] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};

typedef struct {
    char *data;   // Null until a rank has given some.
    size_t bytes; // Of a copy.
    int usersLeft;
} Staging;

typedef struct {
    Request request;
    Staging *staging;
} Share;

static size_t sizeOfTeam(const Request *request) {
    return (size_t)request->rank.team->roster->size;
}

#define FROM_HALF(bits) cuemuWidenSmall(bits, 10)
#define TO_HALF(value) cuemuRoundToSmall(value, 10, cuemu_rn)
#define FROM_BFLOAT(bits) cuemuWidenSmall(bits, 7)
#define TO_BFLOAT(value) cuemuRoundToSmall(value, 7, cuemu_rn)

// An average is a sum, divided by `divisor` when the last rank comes.
#define COMBINE(a, b)                                                                              \
    (op == ncclProd  ? (a) * (b)                                                                   \
     : op == ncclMax ? MAX(a, b)                                                                   \
     : op == ncclMin ? MIN(a, b)                                                                   \
                     : ((a) + (b)))
#define COMBINE_ALL(Stored, Wide, load, store)                                                     \
    for (size_t i = 0; i < count; i++) {                                                           \
        Wide a = load(((Stored *)into)[i]), b = load(((const Stored *)from)[i]);                   \
        ((Stored *)into)[i] = store((Wide)COMBINE(a, b) / (Wide)divisor);                          \
    }                                                                                              \
    break

static void combine(void *into, const void *from, size_t count, ncclDataType_t type, ncclRedOp_t op,
                    int divisor) {
    switch (type) {
    case ncclInt8:
        COMBINE_ALL(int8_t, int8_t, , (int8_t));
    case ncclUint8:
        COMBINE_ALL(uint8_t, uint8_t, , (uint8_t));
    case ncclInt32:
        COMBINE_ALL(int32_t, int64_t, , (int32_t));
    case ncclUint32:
        COMBINE_ALL(uint32_t, uint32_t, , );
    case ncclInt64:
        COMBINE_ALL(int64_t, __int128, , (int64_t));
    case ncclUint64:
        COMBINE_ALL(uint64_t, uint64_t, , );
    case ncclFloat16:
        COMBINE_ALL(uint16_t, double, FROM_HALF, TO_HALF);
    case ncclBfloat16:
        COMBINE_ALL(uint16_t, double, FROM_BFLOAT, TO_BFLOAT);
    case ncclFloat32:
        COMBINE_ALL(float, float, , );
    default:
        COMBINE_ALL(double, double, , );
    }
}

// The bytes of a call's input, which has then been checked; 0 if it must not be read.
static size_t useInput(const Request *request) {
    size_t size = typeBytes[request->type], count = request->count;
    if (request->pattern == REDUCE_SCATTER &&
        __builtin_mul_overflow(count, sizeOfTeam(request), &count))
        count = SIZE_MAX;
    return count && USE(arrayOperand("sendbuff", USE_READ, request->send, size, count))
               ? count * size
               : 0;
}

static void stage(Staging *staging, const Request *request, const void *input, size_t bytes) {
    size_t rank = (size_t)request->rank.number, ranks = sizeOfTeam(request);
    bool gathers = request->pattern == ALL_GATHER;
    if (staging->data && !gathers) {
        combine(staging->data, input, bytes / typeBytes[request->type], request->type, request->op,
                request->op == ncclAvg && rank == ranks - 1 ? (int)ranks : 1);
        return;
    }
    if (!staging->data)
        staging->data = emuAllocate(bytes * (gathers ? ranks : 1));
    memcpy(staging->data + (gathers ? rank * bytes : 0), input, bytes);
}

static void give(const void *arguments) {
    const Share *part = arguments;
    size_t bytes = useInput(&part->request);
    if (bytes)
        stage(part->staging, &part->request, part->request.send, bytes);
}

static void copyOut(const void *arguments) {
    const Share *part = arguments;
    part->staging->bytes = useInput(&part->request);
    if (part->staging->bytes)
        part->staging->data = emuCopyOf(part->request.send, part->staging->bytes);
}

static void release(Staging *staging) {
    if (--staging->usersLeft == 0) {
        free(staging->data);
        free(staging);
    }
}

static void take(const void *arguments) {
    const Share *part = arguments;
    const Request *request = &part->request;
    size_t size = typeBytes[request->type], count = request->count;
    size_t first = request->pattern == REDUCE_SCATTER ? (size_t)request->rank.number * count : 0;
    if (request->pattern == ALL_GATHER)
        count *= sizeOfTeam(request);
    if (part->staging->data &&
        USE(arrayOperand("recvbuff", USE_WRITE, request->receive, size, count)))
        memcpy(request->receive, part->staging->data + first * size, count * size);
    release(part->staging);
}

// In the name of that rank's call, which another thread may have made.
static void queuePart(const Request *request, void (*run)(const void *), Staging *staging) {
    Call call = emuCall;
    cudaStream_t stream = emuNewHandle(HANDLE_STREAM, request->stream, request->stream->device);
    emuCall = request->call;
    emuQueueTask(stream, run, &(Share){*request, staging}, sizeof(Share));
    emuCall = call;
    emuCloseHandle(stream);
}

static bool gives(const Request *request) {
    return request->pattern == BROADCAST ? request->rank.number == request->other
                                         : request->pattern != RECEIVE;
}

static bool takes(const Request *request) {
    return request->pattern == REDUCE ? request->rank.number == request->other
                                      : request->pattern != SEND;
}

void emuCopyInput(Request *request) {
    Staging staging = {0};
    if (gives(request)) {
        queuePart(request, copyOut, &staging);
        emuRunQueue();
    }
    request->isCopied = true;
    request->copy = staging.data;
    request->copyBytes = staging.bytes;
}

void emuQueueExchange(const Request *requests, int count) {
    Staging *staging = emuCopyOf(&(Staging){.usersLeft = 1}, sizeof(Staging));
    Clock given = {0};
    for (const Request *request = requests; request < requests + count; request++) {
        if (request->copy)
            stage(staging, request, request->copy, request->copyBytes);
        else if (gives(request) && !request->isCopied)
            queuePart(request, give, staging);
        if (gives(request) && request->stream)
            joinClocks(&given, &request->stream->clock);
        free(request->copy);
    }
    for (const Request *request = requests; request < requests + count; request++)
        if (takes(request) && request->stream) {
            staging->usersLeft++;
            emuAdvanceStream(request->stream, &given);
            queuePart(request, take, staging);
        }
    release(staging);
}
