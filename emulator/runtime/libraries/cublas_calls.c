// cuBLAS's handles, its copies, and the checks of arguments that all its routines share.
#include "libraries/cublas_calls.h"

#include "api/work.h"
#include "report/diagnostic.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef struct {
#define MEMBER(Name, Type, name) Type name;
    CUEMU_BLAS_SETTINGS(MEMBER)
#undef MEMBER
} BlasContext;

static Objects contexts;

// The call in progress. The runtime's lock is held for the whole of it.
static struct {
    BlasContext *context;
    cudaDataType type;
    cublasStatus_t status;
} call;

#define NOTE_ILLEGAL(...)                                                                          \
    (call.status = call.status ? call.status : REFUSE(CUBLAS_STATUS_INVALID_VALUE, __VA_ARGS__))

// ---- Arguments ----

cublasStatus_t emuBeginBlas(cublasHandle_t handle, cudaDataType type) {
    call.context = findObject(&contexts, (uintptr_t)handle);
    call.type = type;
    call.status = CUBLAS_STATUS_SUCCESS;
    if (!call.context)
        return REFUSE(CUBLAS_STATUS_NOT_INITIALIZED, "create it with cublasCreate first.",
                      "the handle was never created, or has been destroyed");
    return CUBLAS_STATUS_SUCCESS;
}

int64_t emuBlasArgument(const char *name, int64_t value, int64_t least, int64_t most) {
    if (value < least || value > most)
        NOTE_ILLEGAL("check the order of the arguments.", "%s cannot be %" PRId64, name, value);
    return value;
}

Matrix emuBlasMatrix(const char *name, const void *data, bool transposed, int64_t rows,
                     int64_t columns, const char *leadingName, int64_t leading) {
    Matrix matrix = {name,
                     (char *)data,
                     call.type,
                     transposed ? columns : rows,
                     transposed ? rows : columns,
                     leading,
                     .transposed = transposed};
    if (leading < MAX(matrix.rows, 1))
        NOTE_ILLEGAL(
            "cuBLAS stores a matrix column after column, and the leading dimension is the distance "
            "between columns. It sees a row-major matrix as its transpose.",
            "%s is %td, but %s is stored with %td rows and %td columns, so it must be at least %td",
            leadingName, matrix.leading, name, matrix.rows, matrix.columns, MAX(matrix.rows, 1));
    return matrix;
}

Matrix emuBlasVector(const char *name, const void *data, int64_t length, const char *incrementName,
                     int64_t increment, bool isLevel1) {
    if (!increment && !isLevel1)
        NOTE_ILLEGAL("neighbouring elements have an increment of 1.", "%s is 0", incrementName);
    return (Matrix){name,           (char *)data, call.type,        1,
                    MAX(length, 0), increment,    .isVector = true, .transposed = true};
}

static bool scalarsAreOnHost(void) {
    return call.context->pointerMode == CUBLAS_POINTER_MODE_HOST;
}

static Matrix oneNumber(const char *name, const void *pointer, cudaDataType type, bool isResult) {
    if (!pointer)
        NOTE_ILLEGAL("pass the address of a variable.", "%s is null", name);
    else if (scalarsAreOnHost())
        emuUseOnHost(name, pointer, emuTypeBytes(type), isResult,
                     "pass the address of a host variable, or call cublasSetPointerMode with "
                     "CUBLAS_POINTER_MODE_DEVICE.");
    return (Matrix){name, (char *)pointer, type, 1, 1, 1, .isVector = true};
}

Scalar emuBlasScalar(const char *name, const void *pointer) {
    Matrix source = oneNumber(name, pointer, call.type, false);
    if (pointer && scalarsAreOnHost())
        return (Scalar){.value = emuLoadNumber(pointer, call.type)};
    return (Scalar){.source = source};
}

// The first bytes of a wider 1 are 0, and a narrower 1 with zeros after it is all but 0.
void emuDoubtScalars(Scalar alpha, Scalar beta) {
    bool isTiny = fabs(alpha.value) < (call.type == CUDA_R_64F ? DBL_MIN : FLT_MIN);
    if (call.status || !scalarsAreOnHost() || !isTiny || (alpha.value == 0 && beta.value != 0))
        return;
    Diagnostic *warning = emuWarn(NULL, KIND_FAILED_CALL, emuCall.pc);
    if (!warning)
        return;
    const char *type = call.type == CUDA_R_16F   ? "half"
                       : call.type == CUDA_R_32F ? "float"
                       : call.type == CUDA_R_64F ? "double"
                                                 : "int";
    emuAppend(&warning->title, "%s multiplies its product by %g", emuCall.name, alpha.value);
    emuAppend(&warning->detail, "with this compute type it reads alpha and beta as %s", type);
    emuAppend(&warning->hint, "declare both as %s, whatever the type of the matrices.", type);
}

cublasStatus_t emuSubmitBlasTask(void (*task)(const void *job), const void *job, size_t bytes) {
    PASS_ON(call.status);
    return emuQueueTask(call.context->stream, task, job, bytes) ? CUBLAS_STATUS_EXECUTION_FAILED
                                                                : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t emuSubmitBlas(void (*task)(const void *job), Job job) {
    return emuSubmitBlasTask(task, &job, sizeof job);
}

cublasStatus_t emuSubmitReduction(void (*task)(const void *job), Job job, void *result,
                                  cudaDataType type) {
    job.c = oneNumber("result", result, type, true);
    job.resultOnHost = scalarsAreOnHost();
    PASS_ON(emuSubmitBlas(task, job));
    return job.resultOnHost && emuFinishStream(call.context->stream)
               ? CUBLAS_STATUS_EXECUTION_FAILED
               : CUBLAS_STATUS_SUCCESS;
}

// ---- Handles ----

#define ENTER_CONTEXT() BEGIN(CUDA_R_32F)

static cublasStatus_t checkPointer(const void *pointer) {
    return pointer ? CUBLAS_STATUS_SUCCESS
                   : REFUSE(CUBLAS_STATUS_INVALID_VALUE, NULL, "the place for its result is null");
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    ENTER();
    PASS_ON(checkPointer(handle));
    if (emuDeviceState())
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = (cublasHandle_t)addObject(&contexts, emuAllocate(sizeof(BlasContext)));
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    ENTER_CONTEXT();
    destroyObject(&contexts, (uintptr_t)handle);
    emuSynchronizeDevice(emuCurrentDevice); // As NVIDIA documents.
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version) {
    ENTER();
    (void)handle;
    PASS_ON(checkPointer(version));
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value) {
    ENTER();
    PASS_ON(checkPointer(value));
    if ((unsigned)type > PATCH_LEVEL)
        return REFUSE(CUBLAS_STATUS_INVALID_VALUE, NULL, "%d is not a property", type);
    *value = (int[]){CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type];
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes) {
    ENTER_CONTEXT();
    (void)workspace, (void)bytes; // None is needed.
    return CUBLAS_STATUS_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): Type is a type.
#define DEFINE_SETTING(Name, Type, name)                                                           \
    cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type name) {                             \
        ENTER_CONTEXT();                                                                           \
        call.context->name = name;                                                                 \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t cublasGet##Name(cublasHandle_t handle, Type *name) {                            \
        ENTER_CONTEXT();                                                                           \
        PASS_ON(checkPointer(name));                                                               \
        *name = call.context->name;                                                                \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)
CUEMU_BLAS_SETTINGS(DEFINE_SETTING)

const char *cublasGetStatusName(cublasStatus_t status) {
#define NAME(name, number, text) status == (number) ? "CUBLAS_STATUS_" #name:
    return CUEMU_BLAS_STATUSES(NAME) "unrecognized status";
}

const char *cublasGetStatusString(cublasStatus_t status) {
#define TEXT(name, number, text) status == (number) ? (text):
    return CUEMU_BLAS_STATUSES(TEXT) "unrecognized status";
}

// ---- Copies ----

cublasStatus_t emuCopyBlasMatrix(Copy copy, int64_t rows, int64_t columns, int64_t elementBytes,
                                 const void *from, int64_t fromStep, void *to, int64_t toStep) {
    if (rows < 0 || columns < 0 || elementBytes <= 0 || fromStep <= 0 || toStep <= 0)
        return REFUSE(CUBLAS_STATUS_INVALID_VALUE, "check the order of the arguments.",
                      "a size is negative, or the element's size, an increment or a leading "
                      "dimension is not positive");
    size_t bytes = elementBytes, width = rows * bytes;
    bool isFlat = columns == 1 || (fromStep == rows && toStep == rows);
    copy.to = isFlat ? flatRegion(to, width * columns)
                     : (Region){(uintptr_t)to, toStep * bytes, width, columns};
    copy.from = isFlat ? flatRegion(from, width * columns)
                       : (Region){(uintptr_t)from, fromStep * bytes, width, columns};
    return emuDeviceState() || emuCopy(copy) ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}
