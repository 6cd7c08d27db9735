// cuRAND's host API. A GPU's numbers depend on how it deals the output among its threads, so that
// is copied: XORWOW takes each draw from the next of 4,096 subsequences, MRG32k3a from the next of
// 81,920 (4,096 in the legacy ordering), and Philox each four numbers from the next of 65,536.
#include "curand.h"

#include "cuemu/random.h"
#include "libraries/library.h"
#include "libraries/poisson.h"
#include "streams/queue.h"

enum { XORWOW_LANES = 4096, MRG_LANES = 81920, LEGACY_MRG_LANES = 4096, PHILOX_LANES = 65536 };
enum { LARGEST_POISSON_MEAN = 400000 };

typedef struct {
    curandRngType_t type;
    curandOrdering_t ordering;
    bool onHost;
    bool hasBegun; // Otherwise the next call sets the lanes up anew, at this position.
    uint64_t seed;
    uint64_t
        position; // Philox counts numbers. The others count draws, of which a normal pair is one.
    uint64_t offset; // Where a restart goes on. It follows the position, but Philox's counts fours.
    cudaStream_t stream;
} Sequence;

typedef union {
    cuemuXorwow xorwow;
    cuemuMrg mrg;
    uint64_t philoxBlock;
} Lane;

typedef struct {
    Sequence sequence; // As of the latest call.
    Lane lanes[];      // As of the latest task that ran.
} Generator;

typedef enum { BITS, UNIFORM, NORMAL, LOG_NORMAL } Distribution;

typedef struct {
    Distribution distribution;
    bool isDouble;
    void *output;
    size_t count;
    double mean, deviation; // BITS with a mean become Poisson numbers.
    curandGenerator_t handle;
    Sequence sequence;
} Request;

static Objects generators;

// ---- The numbers ----

static size_t numbersPerDraw(const Request *request) {
    return request->distribution >= NORMAL ? 2 : 1;
}

static size_t wordsPerNumber(const Request *request) {
    return request->isDouble ? 2 : 1;
}

static double2 drawFrom(const Request *request, const unsigned *words) {
    if (request->distribution == BITS)
        return (double2){words[0], 0};
    if (request->distribution == UNIFORM)
        return (double2){
            request->isDouble ? cuemuUniformDouble(words[0], words[1]) : cuemuUniform(words[0]), 0};
    if (request->isDouble)
        return cuemuNormalDoubles((uint4){words[0], words[1], words[2], words[3]});
    float2 pair = cuemuNormals(words[0], words[1]);
    return (double2){pair.x, pair.y};
}

static void store(const Request *request, size_t index, double value) {
    if (request->distribution >= NORMAL)
        value = request->mean + request->deviation * value;
    if (request->distribution == LOG_NORMAL)
        value = exp(value);
    if (request->distribution == BITS)
        ((unsigned *)request->output)[index] = (unsigned)value;
    else if (request->isDouble)
        ((double *)request->output)[index] = value;
    else
        ((float *)request->output)[index] = (float)value;
}

static bool isMrg(const Sequence *sequence) {
    return sequence->type == CURAND_RNG_PSEUDO_MRG32K3A;
}

static size_t lanesOf(const Sequence *sequence) {
    if (!isMrg(sequence))
        return XORWOW_LANES;
    return sequence->ordering == CURAND_ORDERING_PSEUDO_LEGACY ? LEGACY_MRG_LANES : MRG_LANES;
}

static Lane skip(const Sequence *sequence, Lane lane, uint64_t subsequences, uint64_t steps) {
    if (!isMrg(sequence))
        return (Lane){.xorwow = cuemuXorwowSkip(lane.xorwow, subsequences, steps)};
    cuemuMrg state = cuemuMrgSkip(lane.mrg, subsequences, CUEMU_MRG_SUBSEQUENCE_POWER);
    return (Lane){.mrg = cuemuMrgSkip(state, steps, 0)};
}

static void seedLanes(const Sequence *sequence, Lane *lanes) {
    size_t count = lanesOf(sequence);
    Lane lane = isMrg(sequence) ? (Lane){.mrg = cuemuMrgSeed(sequence->seed)}
                                : (Lane){.xorwow = cuemuXorwowSeed(sequence->seed)};
    lane = skip(sequence, lane, 0, sequence->position / count);
    for (size_t i = 0; i < count; i++, lane = skip(sequence, lane, 1, 0))
        lanes[i] = skip(sequence, lane, 0, i < sequence->position % count);
}

static double2 drawFromXorwow(const Request *request, cuemuXorwow *state) {
    unsigned words[4] = {0};
    for (size_t i = 0; i < numbersPerDraw(request) * wordsPerNumber(request); i++)
        words[i] = cuemuXorwowNext(state);
    return drawFrom(request, words);
}

static double2 drawFromMrg(const Request *request, cuemuMrg *state) {
    if (request->distribution == BITS)
        return (double2){cuemuMrgWord(cuemuMrgNext(state)), 0};
    if (request->distribution == UNIFORM)
        return (double2){cuemuMrgUniform(cuemuMrgNext(state)), 0};
    if (request->isDouble)
        return cuemuMrgNormalDoubles(state);
    float2 pair = cuemuMrgNormals(state);
    return (double2){pair.x, pair.y};
}

static void fillByDraws(const Request *request, Lane *lanes) {
    const Sequence *sequence = &request->sequence;
    if (!sequence->hasBegun)
        seedLanes(sequence, lanes);
    size_t numbers = numbersPerDraw(request);
    for (size_t draw = 0; draw < request->count / numbers; draw++) {
        Lane *lane = &lanes[(sequence->position + draw) % lanesOf(sequence)];
        double2 values = isMrg(sequence) ? drawFromMrg(request, &lane->mrg)
                                         : drawFromXorwow(request, &lane->xorwow);
        store(request, numbers * draw, values.x);
        if (numbers == 2)
            store(request, numbers * draw + 1, values.y);
    }
}

// A lane moves on only when the last of its four numbers has been taken.
static void fillFromPhilox(const Request *request, Lane *lanes) {
    const Sequence *sequence = &request->sequence;
    for (size_t i = 0; i < PHILOX_LANES && !sequence->hasBegun; i++)
        lanes[i].philoxBlock = (sequence->position / 4 + PHILOX_LANES - 1 - i) / PHILOX_LANES;
    size_t blocks = wordsPerNumber(request), numbers = numbersPerDraw(request);
    for (size_t index = 0; index < request->count;) {
        size_t i = (sequence->position + index) % 4,
               lane = (sequence->position + index) / 4 % PHILOX_LANES;
        union {
            uint4 blocks[2];
            unsigned words[8];
        } drawn = {0};
        for (size_t block = 0; block < blocks; block++)
            drawn.blocks[block] =
                cuemuPhilox(sequence->seed, lane, lanes[lane].philoxBlock + block);
        for (; i < 4 && index < request->count; i++, index++) {
            double2 values = drawFrom(request, drawn.words + (i - i % numbers) * blocks);
            store(request, index, i % numbers ? values.y : values.x);
        }
        lanes[lane].philoxBlock += i == 4 ? blocks : 0;
    }
}

static void fill(const Request *request) {
    Generator *generator = findObject(&generators, (uintptr_t)request->handle);
    if (!generator)
        cuemuUnsupported("a graph that uses a destroyed cuRAND generator; nor does a GPU");
    if (request->sequence.type == CURAND_RNG_PSEUDO_PHILOX4_32_10)
        fillFromPhilox(request, generator->lanes);
    else
        fillByDraws(request, generator->lanes);
    if (request->distribution == BITS && request->mean > 0)
        emuWordsToPoisson(request->output, request->count, request->mean);
}

static void runRequest(const void *arguments) {
    const Request *request = arguments;
    if (USE(arrayOperand("the output", USE_WRITE, request->output, 4 * wordsPerNumber(request),
                         request->count)))
        fill(request);
}

// ---- The calls ----

static curandStatus_t findSequence(curandGenerator_t handle, Sequence **sequence) {
    Generator *generator = findObject(&generators, (uintptr_t)handle);
    if (!generator)
        return REFUSE(CURAND_STATUS_NOT_INITIALIZED, "create it with curandCreateGenerator first.",
                      "the generator was never created, or has been destroyed");
    *sequence = &generator->sequence;
    return CURAND_STATUS_SUCCESS;
}

// As in cuRAND, not even a new seed goes back to the beginning: only curandSetGeneratorOffset does.
static void restart(Sequence *sequence) {
    sequence->hasBegun = false;
    if (sequence->offset)
        sequence->position = sequence->offset;
}

#define ENTER_GENERATOR()                                                                          \
    ENTER();                                                                                       \
    Sequence *sequence;                                                                            \
    PASS_ON(findSequence(handle, &sequence))

static curandStatus_t create(curandGenerator_t *handle, curandRngType_t type, bool onHost) {
    size_t lanes = 0;
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
        lanes = XORWOW_LANES;
        break;
    case CURAND_RNG_PSEUDO_MRG32K3A:
        lanes = MRG_LANES;
        break;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
        lanes = PHILOX_LANES;
        break;
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
        cuemuUnsupported("cuRAND's Mersenne Twisters (it has XORWOW, MRG32k3a and Philox)");
    default:
        if (type >= CURAND_RNG_QUASI_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
            cuemuUnsupported("cuRAND's Sobol generators (it has XORWOW, MRG32k3a and Philox)");
        return REFUSE(CURAND_STATUS_TYPE_ERROR, NULL, "%d is not a type of generator", type);
    }
    if (!handle)
        return REFUSE(CURAND_STATUS_INITIALIZATION_FAILED, NULL,
                      "its argument `generator` is null");
    Generator *generator = emuAllocate(sizeof *generator + lanes * sizeof(Lane));
    generator->sequence = (Sequence){type, CURAND_ORDERING_PSEUDO_DEFAULT, .onHost = onHost};
    *handle = (curandGenerator_t)addObject(&generators, generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *handle, curandRngType_t type) {
    ENTER();
    return emuDeviceState() ? CURAND_STATUS_INITIALIZATION_FAILED : create(handle, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *handle, curandRngType_t type) {
    ENTER();
    return create(handle, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t handle) {
    ENTER_GENERATOR();
    emuRunQueue(); // Its tasks need the lanes.
    destroyObject(&generators, (uintptr_t)handle);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetVersion(int *version) {
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t handle, cudaStream_t stream) {
    ENTER_GENERATOR();
    sequence->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t handle,
                                                  unsigned long long seed) {
    ENTER_GENERATOR();
    if (seed != sequence->seed)
        restart(sequence);
    sequence->seed = seed;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t handle, unsigned long long offset) {
    ENTER_GENERATOR();
    sequence->hasBegun = false;
    sequence->position = sequence->offset = offset;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t handle, curandOrdering_t order) {
    ENTER_GENERATOR();
    if (order == CURAND_ORDERING_PSEUDO_SEEDED || order == CURAND_ORDERING_PSEUDO_DYNAMIC)
        cuemuUnsupported("cuRAND's seeded and dynamic orderings");
    if (order < CURAND_ORDERING_PSEUDO_BEST || order > CURAND_ORDERING_PSEUDO_DYNAMIC)
        return REFUSE(CURAND_STATUS_OUT_OF_RANGE, NULL, "%d is not a pseudorandom ordering", order);
    if (order != sequence->ordering)
        restart(sequence);
    sequence->ordering = order;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t handle) {
    ENTER_GENERATOR();
    restart(sequence);
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(curandGenerator_t handle, Request request) {
    Sequence *sequence;
    PASS_ON(findSequence(handle, &sequence));
    bool isPhilox = sequence->type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    size_t numbers = isPhilox ? 1 : numbersPerDraw(&request);
    if (request.count % numbers)
        return REFUSE(CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                      "round the count and the buffer up to an even size.",
                      "normal numbers come in pairs, and %zu is odd", request.count);

    request.handle = handle;
    request.sequence = *sequence;
    if (sequence->onHost) {
        emuUseOnHost("the output", request.output, 4 * wordsPerNumber(&request) * request.count,
                     true,
                     "curandCreateGeneratorHost fills host memory, and curandCreateGenerator "
                     "device memory.");
        fill(&request);
    } else if (emuQueueTask(sequence->stream, runRequest, &request, sizeof request)) {
        return CURAND_STATUS_LAUNCH_FAILURE;
    }
    sequence->hasBegun = true;
    sequence->offset +=
        isPhilox ? (sequence->position % 4 + request.count) / 4 : request.count / numbers;
    sequence->position += request.count / numbers;
    return CURAND_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define DEFINE_PLAIN(name, T, kind)                                                                \
    curandStatus_t name(curandGenerator_t handle, T *output, size_t count) {                       \
        ENTER();                                                                                   \
        return generate(handle, (Request){kind, sizeof(T) == 8, output, count, .mean = 0});        \
    }
#define DEFINE_SHAPED(name, T, kind)                                                               \
    curandStatus_t name(curandGenerator_t handle, T *output, size_t count, T mean, T deviation) {  \
        ENTER();                                                                                   \
        return generate(                                                                           \
            handle, (Request){kind, sizeof(T) == 8, output, count, mean, .deviation = deviation}); \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_PLAIN(curandGenerate, unsigned, BITS)
DEFINE_PLAIN(curandGenerateUniform, float, UNIFORM)
DEFINE_PLAIN(curandGenerateUniformDouble, double, UNIFORM)
DEFINE_SHAPED(curandGenerateNormal, float, NORMAL)
DEFINE_SHAPED(curandGenerateNormalDouble, double, NORMAL)
DEFINE_SHAPED(curandGenerateLogNormal, float, LOG_NORMAL)
DEFINE_SHAPED(curandGenerateLogNormalDouble, double, LOG_NORMAL)

curandStatus_t curandGeneratePoisson(curandGenerator_t handle, unsigned *output, size_t count,
                                     double mean) {
    ENTER_GENERATOR();
    if (!(mean > 0 && mean <= LARGEST_POISSON_MEAN))
        return REFUSE(CURAND_STATUS_OUT_OF_RANGE, NULL,
                      "the mean is %g, but must be above 0 and at most %d", mean,
                      LARGEST_POISSON_MEAN);
    if (mean >= POISSON_TABLE_LIMIT)
        cuemuUnsupported("curandGeneratePoisson with a mean of 2000 or more");
    return generate(handle, (Request){BITS, false, output, count, .mean = mean});
}
