// cuFFT. A plan is only a description. Each transform is gathered into a full array of complex
// doubles, transformed one axis at a time and scattered, so every type and layout takes one path.
#include "cufftXt.h"

#include "libraries/fourier.h"
#include "libraries/library.h"

// Every plan has three axes, slowest first; the first ones may have length 1. A batch is a fourth.
enum { AXES = 3, LAST = AXES - 1, WORK_BYTES = 256 };

typedef struct {
    size_t embed[AXES], stride, distance;
} Layout;

typedef struct {
    int type; // A cufftType, or 0 until the plan is made.
    size_t lengths[AXES], batch;
    bool hasLayouts;
    Layout input, output;
    cudaStream_t stream;
} Plan;

// The input or the output. Index 0 is the batch, and steps are in elements.
typedef struct {
    char *data;
    bool isReal, isDouble;
    size_t counts[1 + AXES], steps[1 + AXES];
} Side;

typedef struct {
    Side input, output;
    size_t lengths[AXES];
    int sign;
} Transform;

static Objects plans;

// ---- The transform ----

static size_t elementBytesOf(const Side *side) {
    return (side->isDouble ? sizeof(double) : sizeof(float)) * (side->isReal ? 1 : 2);
}

// Joins the axes from `axis` outward into as few operands as their steps allow.
static bool useFrom(const Side *side, Operand operand, int axis) {
    for (; axis >= 0; axis--) {
        size_t count = side->counts[axis], step = side->steps[axis];
        if (count == 1)
            continue;
        if (operand.runs == 1 && step == operand.length) {
            operand.length *= count;
        } else if (operand.runs == 1) {
            operand.runs = count;
            operand.step = step;
        } else if (step == operand.runs * operand.step) {
            operand.runs *= count;
        } else {
            break;
        }
    }
    if (axis < 0)
        return USE(operand);
    for (size_t i = 0; i < side->counts[axis]; i++) {
        if (!useFrom(side, operand, axis - 1))
            return false;
        operand.address = (const char *)operand.address + side->steps[axis] * operand.elementBytes;
    }
    return true;
}

static bool useSide(const Side *side, const char *name, Use use) {
    Operand operand = arrayOperand(name, use, side->data, elementBytesOf(side), 1);
    operand.sizeHint =
        "check the plan's sizes and batch. A row of n real numbers has n / 2 + 1 complex "
        "ones, and in place it is padded to that size.";
    return useFrom(side, operand, AXES);
}

static void moveElement(const Side *side, size_t offset, Complex *value, bool stores) {
    char *element = side->data + offset * elementBytesOf(side);
    for (int part = 0; part < (side->isReal ? 1 : 2); part++) {
        double *wide = part ? &value->im : &value->re;
        if (!stores)
            *wide = side->isDouble ? ((double *)element)[part] : ((float *)element)[part];
        else if (side->isDouble)
            ((double *)element)[part] = *wide;
        else
            ((float *)element)[part] = (float)*wide;
    }
}

static void moveAll(const Side *side, size_t member, Complex *work, size_t width, bool stores) {
    const size_t *counts = side->counts, *steps = side->steps;
    for (size_t x = 0; x < counts[1]; x++)
        for (size_t y = 0; y < counts[2]; y++, work += width)
            for (size_t z = 0; z < counts[3]; z++)
                moveElement(side, member * steps[0] + x * steps[1] + y * steps[2] + z * steps[3],
                            work + z, stores);
}

// Fills in the half of each row that the spectrum of real data leaves out.
static void mirrorRows(Complex *work, size_t total, size_t width) {
    for (Complex *row = work; row < work + total; row += width)
        for (size_t k = width / 2 + 1; k < width; k++)
            row[k] = (Complex){row[width - k].re, -row[width - k].im};
}

static void transformAxis(const Fourier *fourier, Complex *work, size_t total, size_t step) {
    for (size_t outer = 0; fourier->length > 1 && outer < total; outer += fourier->length * step) {
        for (Complex *start = work + outer; start < work + outer + step; start++) {
            for (size_t k = 0; k < fourier->length; k++)
                fourier->line[k] = start[k * step];
            emuTransformLine(fourier);
            for (size_t k = 0; k < fourier->length; k++)
                start[k * step] = fourier->line[k];
        }
    }
}

static void runTransform(const void *arguments) {
    const Transform *transform = arguments;
    if (!useSide(&transform->input, "idata", USE_READ) ||
        !useSide(&transform->output, "odata", USE_WRITE))
        return;
    const size_t *lengths = transform->lengths;
    size_t width = lengths[LAST], total = lengths[0] * lengths[1] * width;
    Complex *work = emuAllocate(total * sizeof *work);
    Fourier axes[AXES];
    for (int axis = 0; axis < AXES; axis++)
        axes[axis] = emuPrepareFourier(lengths[axis], transform->sign);
    for (size_t member = 0; member < transform->input.counts[0]; member++) {
        memset(work, 0, total * sizeof *work);
        moveAll(&transform->input, member, work, width, false);
        transformAxis(&axes[0], work, total, lengths[1] * width);
        transformAxis(&axes[1], work, total, width);
        if (transform->output.isReal)
            mirrorRows(work, total, width);
        transformAxis(&axes[LAST], work, total, 1);
        moveAll(&transform->output, member, work, width, true);
    }
    for (int axis = 0; axis < AXES; axis++)
        emuFreeFourier(&axes[axis]);
    free(work);
}

// ---- Plans ----

static const char *nameOfType(cufftType type) {
    switch (type) {
#define NAME(type)                                                                                 \
    case type:                                                                                     \
        return #type
        NAME(CUFFT_C2C);
        NAME(CUFFT_R2C);
        NAME(CUFFT_C2R);
        NAME(CUFFT_Z2Z);
        NAME(CUFFT_D2Z);
        NAME(CUFFT_Z2D);
#undef NAME
    }
    return NULL;
}

static cufftResult findPlan(cufftHandle handle, Plan **plan) {
    *plan = findObject(&plans, (uintptr_t)handle);
    if (!*plan)
        return REFUSE(CUFFT_INVALID_PLAN, "make it first, with cufftPlan1d or one of its kin.",
                      "the plan was never made, or has been destroyed");
    return CUFFT_SUCCESS;
}

#define ENTER_PLAN()                                                                               \
    ENTER();                                                                                       \
    Plan *plan;                                                                                    \
    PASS_ON(findPlan(handle, &plan))

// The arguments of cufftPlanMany, of which the other planning calls give a part.
typedef struct {
    cufftType type;
    int batch, rank;
    const int *n, *inembed, *onembed;
    int istride, idist, ostride, odist;
} Request;

static cufftResult readLayout(Layout *layout, int rank, const int *embed, int stride,
                              int distance) {
    if (stride < 1 || distance < 0)
        return REFUSE(CUFFT_INVALID_SIZE, NULL, "the stride %d or the distance %d is too small",
                      stride, distance);
    *layout = (Layout){{1, 1, 1}, stride, distance};
    for (int axis = 1; axis < rank; axis++) {
        if (embed[axis] < 1)
            return REFUSE(CUFFT_INVALID_SIZE, NULL, "an embedding has the size %d", embed[axis]);
        layout->embed[AXES - rank + axis] = embed[axis];
    }
    return CUFFT_SUCCESS;
}

static cufftResult describe(Plan *plan, Request request) {
    if (!nameOfType(request.type))
        return REFUSE(CUFFT_INVALID_TYPE, "the type comes before the batch.",
                      "%d is not a type of transform", request.type);
    if (request.rank < 1 || request.rank > AXES || !request.n)
        return REFUSE(CUFFT_INVALID_SIZE, NULL, "a transform has 1 to 3 sizes, not %d",
                      request.n ? request.rank : 0);
    if (request.batch < 1)
        return REFUSE(CUFFT_INVALID_SIZE, "a single transform is a batch of 1.", "the batch is %d",
                      request.batch);
    Plan made = {request.type,
                 {1, 1, 1},
                 request.batch,
                 request.inembed && request.onembed,
                 .stream = plan->stream};
    double elements = request.batch;
    for (int axis = 0; axis < request.rank; axis++) {
        if (request.n[axis] < 1)
            return REFUSE(CUFFT_INVALID_SIZE, NULL, "a size is %d", request.n[axis]);
        made.lengths[AXES - request.rank + axis] = request.n[axis];
        elements *= request.n[axis];
    }
    if (elements > (double)emuSettings.deviceBytes)
        return REFUSE(CUFFT_ALLOC_FAILED, NULL, "%g elements do not fit in the device's memory",
                      elements);
    if (made.hasLayouts) {
        PASS_ON(
            readLayout(&made.input, request.rank, request.inembed, request.istride, request.idist));
        PASS_ON(readLayout(&made.output, request.rank, request.onembed, request.ostride,
                           request.odist));
    }
    *plan = made;
    return CUFFT_SUCCESS;
}

static cufftResult addPlan(cufftHandle *handle, Plan plan) {
    if (!handle)
        return REFUSE(CUFFT_INVALID_VALUE, NULL, "its argument `plan` is null");
    if (emuDeviceState())
        return CUFFT_INTERNAL_ERROR;
    *handle = (cufftHandle)addObject(&plans, emuCopyOf(&plan, sizeof plan));
    return CUFFT_SUCCESS;
}

static cufftResult newPlan(cufftHandle *handle, Request request) {
    Plan plan = {0};
    PASS_ON(describe(&plan, request));
    return addPlan(handle, plan);
}

// No work area is used. Programs allocate what they are told, and may take 0 bytes for a failure.
static cufftResult tellWorkSize(size_t *workSize) {
    if (workSize)
        *workSize = WORK_BYTES;
    return CUFFT_SUCCESS;
}

#define UNPACK(...) __VA_ARGS__
#define DEFINE_PLANNERS(suffix, parameters, ...)                                                   \
    cufftResult cufftPlan##suffix(cufftHandle *handle, UNPACK parameters) {                        \
        ENTER();                                                                                   \
        return newPlan(handle, (Request){type, __VA_ARGS__});                                      \
    }                                                                                              \
    cufftResult cufftMakePlan##suffix(cufftHandle handle, UNPACK parameters, size_t *workSize) {   \
        ENTER_PLAN();                                                                              \
        PASS_ON(describe(plan, (Request){type, __VA_ARGS__}));                                     \
        return tellWorkSize(workSize);                                                             \
    }                                                                                              \
    cufftResult cufftEstimate##suffix(UNPACK parameters, size_t *workSize) {                       \
        ENTER();                                                                                   \
        PASS_ON(describe(&(Plan){0}, (Request){type, __VA_ARGS__}));                               \
        return tellWorkSize(workSize);                                                             \
    }                                                                                              \
    cufftResult cufftGetSize##suffix(cufftHandle handle, UNPACK parameters, size_t *workSize) {    \
        ENTER_PLAN();                                                                              \
        PASS_ON(describe(&(Plan){0}, (Request){type, __VA_ARGS__}));                               \
        return tellWorkSize(workSize);                                                             \
    }
DEFINE_PLANNERS(1d, (int nx, cufftType type, int batch), batch, 1, .n = &nx)
DEFINE_PLANNERS(2d, (int nx, int ny, cufftType type), 1, 2, .n = (int[]){nx, ny})
DEFINE_PLANNERS(3d, (int nx, int ny, int nz, cufftType type), 1, 3, .n = (int[]){nx, ny, nz})
DEFINE_PLANNERS(Many,
                (int rank, int *n, int *inembed, int istride, int idist, int *onembed, int ostride,
                 int odist, cufftType type, int batch),
                batch, rank, n, inembed, onembed, istride, idist, ostride, odist)

static int narrow(long long size) {
    if (size != (int)size)
        cuemuUnsupported("sizes of 2^31 and more in cuFFT");
    return (int)size;
}

static const int *narrowEach(int *to, const long long *sizes, int rank) {
    for (int axis = 0; sizes && axis < MIN(rank, AXES); axis++)
        to[axis] = narrow(sizes[axis]);
    return sizes ? to : NULL;
}

#define WIDE_REQUEST(type)                                                                         \
    ((Request){type, narrow(batch), rank, narrowEach((int[AXES]){0}, n, rank),                     \
               narrowEach((int[AXES]){0}, inembed, rank),                                          \
               narrowEach((int[AXES]){0}, onembed, rank), narrow(istride), narrow(idist),          \
               narrow(ostride), narrow(odist)})

cufftResult cufftMakePlanMany64(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, long long *onembed,
                                long long ostride, long long odist, cufftType type, long long batch,
                                size_t *workSize) {
    ENTER_PLAN();
    PASS_ON(describe(plan, WIDE_REQUEST(type)));
    return tellWorkSize(workSize);
}

static cufftType typeBetween(cudaDataType from, cudaDataType to) {
    static const int types[][3] = {
        {CUDA_C_32F, CUDA_C_32F, CUFFT_C2C}, {CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
        {CUDA_R_32F, CUDA_C_32F, CUFFT_R2C}, {CUDA_R_64F, CUDA_C_64F, CUFFT_D2Z},
        {CUDA_C_32F, CUDA_R_32F, CUFFT_C2R}, {CUDA_C_64F, CUDA_R_64F, CUFFT_Z2D}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i][0] == (int)from && types[i][1] == (int)to)
            return types[i][2];
    cuemuUnsupported("transforms of other types than cufftType has, such as half");
}

cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, long long *n, long long *inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long *onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t *workSize,
                                cudaDataType executionType) {
    ENTER_PLAN();
    (void)executionType;
    PASS_ON(describe(plan, WIDE_REQUEST(typeBetween(inputType, outputType))));
    return tellWorkSize(workSize);
}

cufftResult cufftCreate(cufftHandle *handle) {
    ENTER();
    return addPlan(handle, (Plan){0});
}

cufftResult cufftGetSize(cufftHandle handle, size_t *workSize) {
    ENTER_PLAN();
    return tellWorkSize(workSize);
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates) {
    ENTER_PLAN();
    (void)allocates;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *workArea) {
    ENTER_PLAN();
    (void)workArea;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
    ENTER_PLAN();
    plan->stream = stream;
    return CUFFT_SUCCESS;
}

cufftResult cufftDestroy(cufftHandle handle) {
    ENTER_PLAN();
    destroyObject(&plans, (uintptr_t)handle);
    return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version) {
    *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

// ---- Execution ----

static Side sideOf(const Plan *plan, bool isOutput, void *data, bool inPlace) {
    bool fromReal = plan->type == CUFFT_R2C || plan->type == CUFFT_D2Z;
    bool toReal = plan->type == CUFFT_C2R || plan->type == CUFFT_Z2D;
    Side side = {data, isOutput ? toReal : fromReal, plan->type >= CUFFT_Z2Z,
                 .counts = {plan->batch, plan->lengths[0], plan->lengths[1], plan->lengths[LAST]}};
    size_t halved = plan->lengths[LAST] / 2 + 1;
    if (isOutput ? fromReal : toReal)
        side.counts[AXES] = halved;

    Layout layout = isOutput ? plan->output : plan->input;
    if (!plan->hasLayouts) {
        size_t width = side.isReal && inPlace ? 2 * halved : side.counts[AXES];
        layout =
            (Layout){{1, plan->lengths[1], width}, 1, plan->lengths[0] * plan->lengths[1] * width};
    }
    side.steps[0] = layout.distance;
    side.steps[AXES] = layout.stride;
    for (int axis = LAST; axis > 0; axis--)
        side.steps[axis] = side.steps[axis + 1] * layout.embed[axis];
    return side;
}

static cufftResult execute(cufftHandle handle, cufftType type, void *input, void *output,
                           int sign) {
    Plan *plan;
    PASS_ON(findPlan(handle, &plan));
    if (!plan->type)
        return REFUSE(CUFFT_INVALID_PLAN,
                      "follow cufftCreate with cufftMakePlan1d or one of its kin.",
                      "the plan has no sizes yet");
    if (plan->type != (int)type)
        return REFUSE(CUFFT_INVALID_VALUE, "each type of transform needs a plan of its own.",
                      "the plan is for %s", nameOfType(plan->type));
    if (sign != CUFFT_FORWARD && sign != CUFFT_INVERSE)
        return REFUSE(CUFFT_INVALID_VALUE, "pass CUFFT_FORWARD or CUFFT_INVERSE.",
                      "%d is not a direction", sign);
    if (!input || !output)
        return REFUSE(CUFFT_INVALID_VALUE, "check that it was allocated.", "%s is null",
                      input ? "odata" : "idata");
    Transform transform = {sideOf(plan, false, input, input == output),
                           sideOf(plan, true, output, input == output),
                           {plan->lengths[0], plan->lengths[1], plan->lengths[LAST]},
                           sign};
    size_t alignment = transform.input.isDouble ? sizeof(cufftDoubleComplex) : sizeof(cufftComplex);
    if ((uintptr_t)input % alignment || (uintptr_t)output % alignment)
        return REFUSE(CUFFT_INVALID_VALUE, "real data too must start where a complex number could.",
                      "%s is not aligned to %zu bytes",
                      (uintptr_t)input % alignment ? "idata" : "odata", alignment);
    return emuQueueTask(plan->stream, runTransform, &transform, sizeof transform)
               ? CUFFT_EXEC_FAILED
               : CUFFT_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): From and To are types.
#define DEFINE_EXEC(kind, From, To, sign, ...)                                                     \
    cufftResult cufftExec##kind(cufftHandle handle, From *input, To *output, ##__VA_ARGS__) {      \
        ENTER();                                                                                   \
        return execute(handle, CUFFT_##kind, input, output, sign);                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_EXEC(C2C, cufftComplex, cufftComplex, direction, int direction)
DEFINE_EXEC(R2C, cufftReal, cufftComplex, CUFFT_FORWARD)
DEFINE_EXEC(C2R, cufftComplex, cufftReal, CUFFT_INVERSE)
DEFINE_EXEC(Z2Z, cufftDoubleComplex, cufftDoubleComplex, direction, int direction)
DEFINE_EXEC(D2Z, cufftDoubleReal, cufftDoubleComplex, CUFFT_FORWARD)
DEFINE_EXEC(Z2D, cufftDoubleComplex, cufftDoubleReal, CUFFT_INVERSE)

cufftResult cufftXtExec(cufftHandle handle, void *input, void *output, int direction) {
    ENTER_PLAN();
    if (plan->type != CUFFT_C2C && plan->type != CUFFT_Z2Z)
        direction =
            plan->type == CUFFT_R2C || plan->type == CUFFT_D2Z ? CUFFT_FORWARD : CUFFT_INVERSE;
    return execute(handle, plan->type, input, output, direction);
}
