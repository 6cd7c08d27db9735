// The calls that cuemu's C++ headers and rewritten source make into the runtime.
//
// Plain loads and stores need no call here: the compiler reports them to the hooks in
// runtime/hooks/, given the flags in runtime/compiler_flags.h. printf, assert, malloc, free,
// memcpy and the host clocks arrive through the linker wraps listed there.
//
// A message names the line that called one of these functions. Lines in cuemu's headers and in
// system headers are skipped, so a wrapper needs no file or line argument, but it should be
// always_inline: the earlier access of a race is remembered by one return address only.
#ifndef CUEMU_ABI_H
#define CUEMU_ABI_H

#include "../driver_types.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Coordinates ----

typedef struct {
    unsigned x, y, z;
} cuemuDim;

typedef uintptr_t cuemuPc; // An address within an instruction of the program.

// The runtime defines these for each of its threads: the cuemuDim objects cuemuThreadIdx,
// cuemuBlockIdx, cuemuBlockDim and cuemuGridDim, and the unsigned cuemuThreadNumber. CUDA source
// declares them const, which keeps their loads away from the hooks.

int cuemuInKernel(void);
unsigned cuemuSmId(void);
unsigned cuemuSmCount(void);

// In a launch without clusters, each block is a cluster of its own.
typedef struct {
    cuemuDim index, count;      // Of the cluster in the grid.
    cuemuDim blockIndex, shape; // Of the block in the cluster.
    unsigned rank, blocks;
} cuemuCluster;
cuemuCluster cuemuThisCluster(void);

// ---- Kernels and launches ----

// One writable static object per kernel, or per instance of a kernel template.
typedef struct {
    const char *name;
    const char *file;
    int line;
    int maxThreadsPerBlock;   // From __launch_bounds__, or 0.
    int mayWait;              // One of its blocks might wait for another.
    size_t staticSharedBytes; // Of the __shared__ variables known before the first launch.
    void *state;              // The runtime's; starts null.
    cuemuDim cluster;         // From __cluster_dims__, or zeros.
    const char *work;         // Before its first branch: see cuemu/work_marks.h.
    const char *signature;    // A template's __PRETTY_FUNCTION__, which has its arguments; or null.
} cuemuKernel;

// A __global__ function starts with `if (cuemuDescribeKernel(&kernel)) return;`. To learn which
// kernel a function pointer stands for, the runtime calls it with no arguments and answers 1 here.
int cuemuDescribeKernel(cuemuKernel *kernel);

// <<<...>>>. Configurations nest, since a kernel's argument may itself launch a kernel.
void cuemuPushConfiguration(cuemuDim grid, cuemuDim block, size_t sharedBytes, cudaStream_t stream);

// Makes the configuration just pushed cooperative, which cuemuGridBarrier requires.
void cuemuMakeCooperative(void);
void cuemuSetCluster(cuemuDim blocks);

// The values of cudaStreamTailLaunch and cudaFuncAttributeNonPortableClusterSizeAllowed.
enum { CUEMU_TAIL_STREAM = 3, CUEMU_LARGE_CLUSTERS_ATTRIBUTE = 14 };

// The most blocks that a cluster of this kernel can have, and how many clusters fit on the device.
cudaError_t cuemuClusterOccupancy(int *largest, int *active, const void *kernel, cuemuDim block,
                                  size_t dynamicSharedBytes, cuemuDim cluster);

// In device code, the rewriter turns cudaGetLastError into the first of these, and so on.
cudaError_t cuemuInKernelGetLastError(void);
cudaError_t cuemuInKernelPeekAtLastError(void);
cudaError_t cuemuInKernelStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cuemuInKernelEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cuemuInKernelUseHandle(const void *handle);

// While a kernel runs, its closure lies in cuemuParameters, which is 64-byte aligned. Declared
//     extern const unsigned char cuemuParameters[CUEMU_MAX_PARAMETER_BYTES];
// it is read without a call to the hooks.
#define CUEMU_MAX_PARAMETER_BYTES 32768

// For messages: a pointer that the launch just configured passes, or what a reference refers to.
void cuemuNameArgument(const char *name, uintptr_t address, int isReference);

// Pops a configuration and queues the launch. The closure is copied byte for byte, as a GPU copies
// arguments. runThread is called once per thread, on any core.
void cuemuLaunch(cuemuKernel *kernel, void (*runThread)(void), const void *closure,
                 size_t closureBytes);

// What the latest cuemuLaunch of this host thread came to: cudaLaunchKernel's return value.
cudaError_t cuemuLaunchResult(void);

// Fails the launch that was configured, since its array of arguments is null.
cudaError_t cuemuLaunchWithNoArguments(void);

// While the thread-local bool cuemuCounting is set, the condition of each if, while, do and for in
// device code passes through this. It is how the runtime counts divergence and groups accesses.
int cuemuBranch(int taken, const char *work);

// Each pass of a loop takes steps from the thread-local int64_t cuemuStepsLeft, as cuemuSpend does.
// When that falls below 0 it calls cuemuStepsSpent. If that answers 1, it tells cuemuNoteLoop how
// far it is from its limit, if it has one.
int cuemuSpend(int steps);
int cuemuStepsSpent(void);
void cuemuNoteLoop(double distance);

// Precedes each bare `return;` in device code. A thread that returns may skip a barrier; one that
// branches around it and runs off the kernel's end is a mistake.
void cuemuReturning(void);

// Receives the result of a CUDA call that is a statement of its own, so that nobody looked at it.
void cuemuDiscardResult(cudaError_t result);

// ---- Memory ----

typedef enum {
    CUEMU_VARIABLE_DEVICE,
    CUEMU_VARIABLE_CONSTANT,
    CUEMU_VARIABLE_MANAGED,
    CUEMU_VARIABLE_SHARED,
    CUEMU_VARIABLE_DYNAMIC_SHARED,
    CUEMU_VARIABLE_LOCAL
} cuemuVariableKind;

// One writable static object per variable. Its strings must last as long as the program.
typedef struct {
    cuemuVariableKind kind;
    const char *name;
    const char *file;
    int line;
    size_t bytes;            // 0 for extern __shared__.
    const char *elementName; // "float" for float[4][4]; null if unknown.
    size_t elementBytes;     // 0 if unknown.
    int outsideFunctions;    // No thread passes its declaration.
    void *state;             // The runtime's; starts null.
} cuemuVariable;

// The variable's address: 256-byte aligned and the same on every call, but for a __shared__
// variable, of which each of the runtime's threads has its own. The first call copies `initial`
// there (null means zeros). A reference to it may be kept in a global or a static, best in section
// "cuemu_refs". Call it for a __shared__ variable each time a thread passes the declaration, which
// tells the runtime which kernels use it. The symbol argument of cudaMemcpyToSymbol and its kin is
// this address.
void *cuemuVariableAddress(cuemuVariable *variable, const void *initial);

// While the record exists, a thread's array lies at `array`, with this many unused bytes on each
// side. The record is the runtime's to fill in. Entering returns `array`, so that the compiler
// loses track of it and reports every access.
#define CUEMU_LOCAL_MARGIN 256
typedef struct cuemuLocalArray {
    const cuemuVariable *variable;
    void *array;
    struct cuemuLocalArray *older;
} cuemuLocalArray;
void *cuemuEnterLocalArray(cuemuLocalArray *record, const cuemuVariable *variable, void *array);
void cuemuLeaveLocalArray(cuemuLocalArray *record);

// The thread is about to read a local variable that nothing has set.
void cuemuReadUnset(const char *name);

// For the next API call: the compiler can see that the object at `address` ends after this many
// bytes. SIZE_MAX if it cannot.
void cuemuNoteObjectSize(uintptr_t address, size_t bytes);

// For the next cudaMemset: its value is this float or double, which is about to become an int.
void cuemuNoteRealFill(double value);

// Names the next allocation that this host thread makes, of any kind. The strings must last as long
// as the program. Null or 0 leaves a field as an earlier call set it.
void cuemuNameNextAllocation(const char *name, const char *elementName, size_t elementBytes);

// __pipeline_memcpy_async and its kin. A copy lands only when its batch is waited for.
void cuemuPipelineCopy(void *shared, const void *global, size_t bytes, size_t zeroFillBytes);
void cuemuPipelineCommit(void);
void cuemuPipelineWait(size_t batchesLeftPending);
// One thread's share of a group's copy, as one batch.
void cuemuGroupCopy(void *to, const void *from, size_t bytes, size_t rank, size_t threads);

// DEVICE for any global memory, and DYNAMIC_SHARED for the shared memory of another block.
cuemuVariableKind cuemuSpaceOf(const void *pointer);

// Between a pointer and the 32-bit address that PTX uses for shared memory.
size_t cuemuSharedAddress(const void *pointer);
void *cuemuSharedPointer(uint64_t address);
size_t cuemuDynamicSharedBytes(void);

// Stops the kernel if a .global operand points to shared or local memory.
void cuemuCheckGlobalAddress(uint64_t address);

// The same place in the shared memory of another block of the cluster, and whose a place is.
void *cuemuMapShared(const void *pointer, unsigned rank);
unsigned cuemuRankOfShared(const void *pointer);

uint64_t cuemuLoadVolatile(const void *address, size_t bytes);
void cuemuStoreVolatile(void *address, size_t bytes, uint64_t bits);

// ---- Atomics and fences ----

enum {
    CUEMU_ATOMIC_BYTES = 15,       // These bits hold its size: 2, 4 or 8.
    CUEMU_ATOMIC_CONDITIONAL = 16, // CAS, exch, min, max, and, or: a plain read may peek first.
    CUEMU_ATOMIC_JOINS = 32,       // Two of them do what one does with step(first, second).
    CUEMU_ATOMIC_UNUSED = 64,      // Nothing looks at its result.
    CUEMU_ATOMIC_SOLE_USE = 128,   // And the kernel uses its pointer for nothing else.
    CUEMU_ATOMIC_IN_BLOCK = 256    // It is atomic only among the threads of a block.
};

// Works out an atomic's new bits, without touching memory.
typedef uint64_t (*cuemuAtomicStep)(uint64_t old, uint64_t value, uint64_t compare);

// Returns the old bits. `manner` is a sum of the values above.
#ifdef __clang__
__attribute__((nomerge)) // Two atomics in an if and its else must keep their own lines.
#endif
uint64_t
cuemuAtomic(void *address, uint64_t value, uint64_t compare, cuemuAtomicStep step, unsigned manner);

typedef enum { CUEMU_SCOPE_BLOCK, CUEMU_SCOPE_DEVICE, CUEMU_SCOPE_SYSTEM } cuemuScope;
void cuemuFence(cuemuScope scope);

// ---- Barriers and warp collectives ----

typedef struct {
    unsigned arrived; // Threads that took part.
    unsigned votes;   // Those whose predicate was not zero.
} cuemuBarrierResult;

// __syncthreads, and its _count, _and and _or forms.
void cuemuSyncThreads(void);
cuemuBarrierResult cuemuBarrier(int predicate);
void cuemuGridBarrier(void);
void cuemuClusterBarrier(void);
// PTX's bar.sync with a count of threads, or if the thread does not wait, bar.arrive.
void cuemuNamedBarrier(unsigned number, unsigned threads, int waits);
// The barrier of a tile of 64 to 512 threads. Returns the value of the member with that rank.
uint64_t cuemuTileShuffle(unsigned size, uint64_t value, unsigned sourceRank);

// What each lane is answered.
typedef enum {
    CUEMU_MEET_SYNC,    // Nothing.
    CUEMU_MEET_SHUFFLE, // The value of lane `argument`, from 0 to 31; rubbish if it takes no part.
    CUEMU_MEET_VOTE,    // The lanes whose value is 1.
    CUEMU_MEET_MATCH,   // The lanes with its own value, and above those all that took part.
    CUEMU_MEET_REDUCE,  // All the values, combined by `argument`, which is a cuemuCombine.
    CUEMU_MEET_ACTIVE,  // The lanes that are at this same place.
    CUEMU_MEET_WHOLE_WARP // For the runtime's own use: see runtime/workers/matrices.c.
} cuemuMeeting;
typedef uint64_t (*cuemuCombine)(uint64_t left, uint64_t right);

// `name` is the intrinsic's, for messages. Lanes meet when their masks and names are equal.
uint64_t cuemuMeet(const char *name, unsigned mask, uint64_t value, uintptr_t argument,
                   cuemuMeeting kind);

// ---- Tensor cores. A whole warp makes each of these calls. ----

typedef enum {
    CUEMU_F16,
    CUEMU_BF16,
    CUEMU_TF32,
    CUEMU_F32,
    CUEMU_F64,
    CUEMU_S8,
    CUEMU_U8,
    CUEMU_S32
} cuemuFormat;

// D = A x B + C, where A is m x k and B is k x n. Each matrix has a cuemuFormat.
typedef struct {
    unsigned char m, n, k, d, a, b, c, saturates;
} cuemuProduct;

// Each pointer is to the lane's own elements: see cuemu/fragments.h.
void cuemuMultiply(const char *name, cuemuProduct product, void *d, const void *a, const void *b,
                   const void *c);

// Names a WMMA factor that nothing has set since it was declared.
void cuemuCheckFactors(const void *a, const void *b);

// Around the accesses of a WMMA load or store. A line is a row or a column, as it lies in memory.
void cuemuBeginMatrixAccess(const char *name, const void *address, unsigned stride,
                            size_t elementBytes, size_t lineElements);
void cuemuEndMatrixAccess(const char *name);

// ldmatrix and stmatrix, with a word for each of `count` matrices.
void cuemuLoadMatrices(unsigned *words, unsigned count, int transposed, uint64_t address);
void cuemuStoreMatrices(const unsigned *words, unsigned count, int transposed, uint64_t address);

// ---- PTX's arithmetic ----

// For CUEMU_F16 and CUEMU_BF16, in the low 16 bits. Narrowing rounds to the nearest.
double cuemuWiden(cuemuFormat format, unsigned bits);
unsigned cuemuNarrow(cuemuFormat format, double value);
float cuemuRoundToTf32(float value);
float cuemuFlushToZero(float value);

// bfe, bfi, prmt and lop3.
uint64_t cuemuExtractBits(uint64_t value, uint64_t position, uint64_t length, unsigned width,
                          int isSigned);
uint64_t cuemuInsertBits(uint64_t field, uint64_t value, uint64_t position, uint64_t length);
unsigned cuemuPermuteBytes(unsigned low, unsigned high, unsigned selectors);
unsigned cuemuLookUpBits(unsigned a, unsigned b, unsigned c, unsigned table);

// ---- The rest of device code ----

__attribute__((noreturn)) void cuemuTrap(void);
void cuemuCutPower(double power); // The result of pow is about to become an integer.
long long cuemuClock(void);       // Counted work, not time.
void cuemuSleep(unsigned nanoseconds);

// Ends the program with an error that names a feature the emulator lacks.
__attribute__((noreturn)) void cuemuUnsupported(const char *feature);

#ifdef __cplusplus
}
#endif

#endif
