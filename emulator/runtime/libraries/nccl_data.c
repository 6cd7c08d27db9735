// An exchange is two tasks in each rank's stream. The first gives the rank's data to a staging
// area, and the second, ordered after every rank's first, takes the result. So a task touches only
// its own device's memory, a call may be in place, and every rank gets the same bits: ranks add in
// order.
#include "libraries/nccl_ranks.h"

#include "cuemu/small_float_bits.h"
#include "streams/handles.h"

static const size_t typeBytes[ncclNumTypes] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2};

typedef struct {
    char *data; // Null until a rank has given some.
    int ranksLeft;
} Staging;

typedef struct {
    Request request;
    Staging *staging;
} Share;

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

static void give(const void *arguments) {
    const Share *part = arguments;
    const Request *request = &part->request;
    size_t size = typeBytes[request->type], ranks = (size_t)request->rank.team->size;
    size_t rank = (size_t)request->rank.number, count = request->count;
    if (request->pattern == REDUCE_SCATTER && __builtin_mul_overflow(count, ranks, &count))
        count = SIZE_MAX;
    if (!count || !USE(arrayOperand("sendbuff", USE_READ, request->send, size, count)))
        return;
    bool gathers = request->pattern == ALL_GATHER;
    char **data = &part->staging->data;
    if (*data && !gathers) {
        combine(*data, request->send, count, request->type, request->op,
                request->op == ncclAvg && rank == ranks - 1 ? (int)ranks : 1);
        return;
    }
    if (!*data)
        *data = emuAllocate(count * size * (gathers ? ranks : 1));
    memcpy(*data + (gathers ? rank * count * size : 0), request->send, count * size);
}

static void take(const void *arguments) {
    const Share *part = arguments;
    const Request *request = &part->request;
    size_t size = typeBytes[request->type], count = request->count;
    size_t first = request->pattern == REDUCE_SCATTER ? (size_t)request->rank.number * count : 0;
    if (request->pattern == ALL_GATHER)
        count *= (size_t)request->rank.team->size;
    if (part->staging->data &&
        USE(arrayOperand("recvbuff", USE_WRITE, request->receive, size, count)))
        memcpy(request->receive, part->staging->data + first * size, count * size);
    if (--part->staging->ranksLeft == 0) {
        free(part->staging->data);
        free(part->staging);
    }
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

void emuQueueExchange(const Request *requests, int count) {
    Staging *staging = emuAllocate(sizeof *staging);
    Clock given = {0};
    for (const Request *request = requests; request < requests + count; request++) {
        staging->ranksLeft += takes(request);
        if (gives(request)) {
            queuePart(request, give, staging);
            joinClocks(&given, &request->stream->clock);
        }
    }
    for (const Request *request = requests; request < requests + count; request++)
        if (takes(request)) {
            emuAdvanceStream(request->stream, &given);
            queuePart(request, take, staging);
        }
}
