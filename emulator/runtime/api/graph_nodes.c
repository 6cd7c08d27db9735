// A node's work is made by the ordinary call, captured from a stream that only this file has. So a
// node refuses what that call refuses, with the same words.
#include "api/copies.h"
#include "api/events.h"
#include "api/graphs.h"
#include "api/work.h"

#include <stdio.h>

static Capture recording;

static cudaStream_t startRecording(void) {
    static Stream stream;
    static cudaStream_t handle;
    if (!emuObjectOf(HANDLE_STREAM, handle))
        handle = emuNewHandle(HANDLE_STREAM, &stream, emuCurrentDevice);
    stream = (Stream){.device = emuCurrentDevice, .capture = &recording};
    emuClearOperations(&recording.work);
    return handle;
}

static void takeRecording(Node *node) {
    emuClearOperations(&node->work);
    node->work = recording.work;
    node->wasCaptured = false;
    recording.work = (Operations){0};
}

static cudaError_t findNode(const Graph *graph, cudaGraphNode_t handle, size_t *index) {
    REQUIRE(graph, "the node was never added, or its graph has been destroyed");
    for (*index = graph->nodes.count; (*index)-- > 0;)
        if (graph->nodes.items[*index].handle == handle)
            return cudaSuccess;
    return FAIL(cudaErrorInvalidValue, "add a node before those that depend on it.",
                "a node that was given is not in this graph");
}

static cudaError_t addEdge(const Graph *graph, cudaGraphNode_t from, Node *to) {
    size_t index;
    TRY(findNode(graph, from, &index));
    REQUIRE(from != to->handle, "a node cannot depend on itself");
    for (size_t i = 0; i < to->dependencies.count; i++)
        REQUIRE(to->dependencies.items[i] != index, "the same dependency was given twice");
    APPEND(to->dependencies, index);
    return cudaSuccess;
}

// The node takes the work that was just recorded.
static cudaError_t addNode(CUEMU_NEW_NODE, cudaGraphNodeType type, const Graph *child) {
    REQUIRE_POINTER(node);
    REQUIRE(dependencies || !count, "it was given %zu dependencies, and a null array", count);
    Graph *owner;
    TRY(emuFindGraph(HANDLE_GRAPH, graph, &owner));
    Node added = {.type = type};
    for (size_t i = 0; i < count; i++) {
        cudaError_t error = addEdge(owner, dependencies[i], &added);
        if (error != cudaSuccess) {
            free(added.dependencies.items);
            return error;
        }
    }
    takeRecording(&added);
    added.child = child ? emuCopyGraph(child) : NULL;
    *node = added.handle = emuNewHandle(HANDLE_NODE, owner, emuCurrentDevice);
    APPEND(owner->nodes, added);
    return cudaSuccess;
}

cudaError_t cudaGraphAddEmptyNode(CUEMU_NEW_NODE) {
    ENTER_DEVICE();
    startRecording();
    return addNode(node, graph, dependencies, count, cudaGraphNodeTypeEmpty, NULL);
}

cudaError_t cudaGraphAddChildGraphNode(CUEMU_NEW_NODE, cudaGraph_t child) {
    ENTER_DEVICE();
    Graph *nested;
    TRY(emuFindGraph(HANDLE_GRAPH, child, &nested));
    startRecording();
    return addNode(node, graph, dependencies, count, cudaGraphNodeTypeGraph, nested);
}

cudaError_t cudaGraphAddEventRecordNode(CUEMU_NEW_NODE, cudaEvent_t event) {
    ENTER_DEVICE();
    TRY(emuCaptureEvent(OP_RECORD, event, startRecording()));
    return addNode(node, graph, dependencies, count, cudaGraphNodeTypeEventRecord, NULL);
}

cudaError_t cudaGraphAddEventWaitNode(CUEMU_NEW_NODE, cudaEvent_t event) {
    ENTER_DEVICE();
    TRY(emuCaptureEvent(OP_WAIT, event, startRecording()));
    return addNode(node, graph, dependencies, count, cudaGraphNodeTypeWaitEvent, NULL);
}

static cudaError_t recordKernel(const cudaKernelNodeParams *kernel) {
    REQUIRE_POINTER(kernel);
    if (!kernel->func)
        return FAIL(cudaErrorInvalidDeviceFunction, "set func to (void *)yourKernel.",
                    "the node's func is null");
    REQUIRE(!kernel->extra || !kernel->kernelParams,
            "both kernelParams and extra are set; begin with `= {}`");
    if (kernel->extra)
        cuemuUnsupported("a kernel node's arguments in `extra`; use kernelParams");
    Call call = emuCall;
    dim3 grid = kernel->gridDim, block = kernel->blockDim;
    cuemuPushConfiguration((cuemuDim){grid.x, grid.y, grid.z},
                           (cuemuDim){block.x, block.y, block.z}, kernel->sharedMemBytes,
                           startRecording());
    emuAttributeLaunch(call.pc);
    cuemuCallKernel(kernel->func, kernel->kernelParams);
    emuCall = call;
    return cuemuLaunchResult();
}

// A fill repeats one byte, so an element of several different bytes takes a strided fill for each.
static cudaError_t recordFill(const cudaMemsetParams *fill) {
    REQUIRE_POINTER(fill);
    size_t size = fill->elementSize, width = fill->width * size;
    REQUIRE(size == 1 || size == 2 || size == 4, "elementSize is %zu, and not 1, 2 or 4", size);
    REQUIRE(fill->width && fill->height, "the width and the height must be at least 1");
    Region rows = {(uintptr_t)fill->dst, fill->height > 1 ? fill->pitch : width, width,
                   fill->height};
    cudaStream_t stream = startRecording();
    unsigned char first = (unsigned char)fill->value;
    TRY(emuFill(rows, first, stream, true));
    for (size_t byte = 1; byte < size; byte++) {
        unsigned char value = (unsigned char)(fill->value >> 8 * byte);
        for (size_t row = 0; value != first && row < rows.height; row++)
            TRY(emuFill((Region){rows.address + row * rows.pitch + byte, size, 1, fill->width},
                        value, stream, true));
    }
    return cudaSuccess;
}

static cudaError_t recordCopy(const cudaMemcpy3DParms *copy) {
    return emuCopyVolume(copy, startRecording(), true);
}

static cudaError_t recordCall(const cudaHostNodeParams *call) {
    REQUIRE(call && call->fn, "it was given no function");
    emuIssue(
        emuObjectOf(HANDLE_STREAM, startRecording()),
        &(Operation){.kind = OP_HOST_FUNCTION, .function = call->fn, .userData = call->userData});
    return cudaSuccess;
}

static cudaError_t replaceWork(Graph *graph, cudaGraphNode_t node, cudaGraphNodeType type) {
    size_t index;
    TRY(findNode(graph, node, &index));
    REQUIRE(graph->nodes.items[index].type == type, "the node is of another type");
    takeRecording(&graph->nodes.items[index]);
    return cudaSuccess;
}

// NOLINTBEGIN(bugprone-macro-parentheses): Parameters is a type.
#define DEFINE_NODE(Type, Parameters, record)                                                      \
    cudaError_t cudaGraphAdd##Type##Node(CUEMU_NEW_NODE, const Parameters *parameters) {           \
        ENTER_DEVICE();                                                                            \
        TRY(record(parameters));                                                                   \
        return addNode(node, graph, dependencies, count, cudaGraphNodeType##Type, NULL);           \
    }                                                                                              \
    cudaError_t cudaGraph##Type##NodeSetParams(cudaGraphNode_t node,                               \
                                               const Parameters *parameters) {                     \
        ENTER_DEVICE();                                                                            \
        TRY(record(parameters));                                                                   \
        return replaceWork(emuObjectOf(HANDLE_NODE, node), node, cudaGraphNodeType##Type);         \
    }                                                                                              \
    cudaError_t cudaGraphExec##Type##NodeSetParams(                                                \
        cudaGraphExec_t executable, cudaGraphNode_t node, const Parameters *parameters) {          \
        ENTER_DEVICE();                                                                            \
        Graph *graph;                                                                              \
        TRY(emuFindGraph(HANDLE_EXECUTABLE_GRAPH, executable, &graph));                            \
        TRY(record(parameters));                                                                   \
        return replaceWork(graph, node, cudaGraphNodeType##Type);                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_NODE(Kernel, cudaKernelNodeParams, recordKernel)
DEFINE_NODE(Memset, cudaMemsetParams, recordFill)
DEFINE_NODE(Memcpy, cudaMemcpy3DParms, recordCopy)
DEFINE_NODE(Host, cudaHostNodeParams, recordCall)

cudaError_t cudaGraphAddMemcpyNode1D(CUEMU_NEW_NODE, void *to, const void *from, size_t bytes,
                                     cudaMemcpyKind kind) {
    ENTER_DEVICE();
    TRY(emuCopy((Copy){flatRegion(to, bytes), flatRegion(from, bytes), kind, startRecording(), true,
                       false}));
    return addNode(node, graph, dependencies, count, cudaGraphNodeTypeMemcpy, NULL);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                     size_t count) {
    ENTER_DEVICE();
    if (data)
        cuemuUnsupported("data on a graph's edges");
    REQUIRE(!count || (from && to), "an array of nodes is null");
    Graph *graph;
    TRY(emuFindGraph(HANDLE_GRAPH, handle, &graph));
    for (size_t i = 0, index; i < count; i++) {
        TRY(findNode(graph, to[i], &index));
        TRY(addEdge(graph, from[i], &graph->nodes.items[index]));
    }
    return cudaSuccess;
}

// Given no array, these calls count. Given one, they fill it, and pad it with nulls.
static void list(cudaGraphNode_t *array, size_t room, size_t at, cudaGraphNode_t node) {
    if (array && at < room)
        array[at] = node;
}

static size_t finishList(cudaGraphNode_t *array, size_t room, size_t found) {
    for (size_t i = found; array && i < room; i++)
        array[i] = NULL;
    return array ? MIN(room, found) : found;
}

static cudaError_t listNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count,
                             bool onlyRoots) {
    REQUIRE_POINTER(count);
    Graph *graph;
    TRY(emuFindGraph(HANDLE_GRAPH, handle, &graph));
    size_t found = 0;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!onlyRoots || !graph->nodes.items[i].dependencies.count)
            list(nodes, *count, found++, graph->nodes.items[i].handle);
    *count = finishList(nodes, *count, found);
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    ENTER_DEVICE();
    return listNodes(graph, nodes, count, false);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    ENTER_DEVICE();
    return listNodes(graph, nodes, count, true);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t handle, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *data, size_t *count) {
    ENTER_DEVICE();
    if (data)
        cuemuUnsupported("data on a graph's edges");
    REQUIRE_POINTER(count);
    Graph *graph;
    TRY(emuFindGraph(HANDLE_GRAPH, handle, &graph));
    size_t found = 0;
    const Node *nodes = graph->nodes.items;
    for (size_t i = 0; i < graph->nodes.count; i++)
        for (size_t j = 0; j < nodes[i].dependencies.count; j++, found++) {
            list(from, *count, found, nodes[nodes[i].dependencies.items[j]].handle);
            list(to, *count, found, nodes[i].handle);
        }
    finishList(to, *count, found);
    *count = finishList(from, *count, found);
    return cudaSuccess;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
    ENTER_DEVICE();
    REQUIRE_POINTER(type);
    const Graph *graph = emuObjectOf(HANDLE_NODE, node);
    size_t index;
    TRY(findNode(graph, node, &index));
    *type = graph->nodes.items[index].type;
    return cudaSuccess;
}

// Each node has its number and type, and a kernel its name, whatever the flags.
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t handle, const char *path, unsigned flags) {
    ENTER_DEVICE();
    (void)flags;
    REQUIRE_POINTER(path);
    Graph *graph;
    TRY(emuFindGraph(HANDLE_GRAPH, handle, &graph));
    FILE *file = fopen(path, "w");
    if (!file)
        return FAIL(cudaErrorOperatingSystem, NULL, "%s cannot be written", path);
    const char *types[] = {"KERNEL",     "MEMCPY",       "MEMSET",
                           "HOST",       "GRAPH",        "EMPTY",
                           "EVENT_WAIT", "EVENT_RECORD", [cudaGraphNodeTypeMemAlloc] = "MEM_ALLOC",
                           "MEM_FREE"};
    fputs("digraph dot {\n", file);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        const Kernel *kernel = node->work.count ? node->work.items[0].launch.kernel : NULL;
        fprintf(file, "  %zu [label=\"%zu\\n%s\"];\n", i + 1, i + 1,
                kernel ? kernel->source->name : types[node->type]);
        for (size_t j = 0; j < node->dependencies.count; j++)
            fprintf(file, "  %zu -> %zu;\n", node->dependencies.items[j] + 1, i + 1);
    }
    fputs("}\n", file);
    return fclose(file) ? FAIL(cudaErrorOperatingSystem, NULL, "%s cannot be written", path)
                        : cudaSuccess;
}
