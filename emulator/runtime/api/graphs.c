// Capturing, instantiating and launching whole graphs. The calls on nodes are in graph_nodes.c.
#include "api/graphs.h"

#include "api/graph_memory.h"
#include "api/work.h"

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
    ENTER_DEVICE();
    Stream *stream;
    TRY(emuFindStream(handle, &stream));
    if (stream->isLegacy)
        return FAIL(cudaErrorStreamCaptureUnsupported, "create a stream to capture.",
                    "the default stream cannot be captured");
    if (stream->capture)
        return FAIL(cudaErrorIllegalState, NULL, "the stream is already being captured");
    Capture *capture = emuAllocate(sizeof *capture); // Never freed: events may point to it.
    capture->origin = stream;
    capture->mode = mode;
    capture->thread = pthread_self();
    APPEND(capture->members, stream);
    APPEND(emuCaptures, capture);
    stream->capture = capture;
    stream->captureClock = (Clock){0};
    return cudaSuccess;
}

// Returns whether every other stream had been joined back into the first.
static bool endCapture(Capture *capture) {
    bool joined = true;
    for (size_t i = 0; i < capture->members.count; i++) {
        Stream *member = capture->members.items[i];
        joined &= clockCovers(&capture->origin->captureClock, &member->captureClock);
        member->capture = NULL;
    }
    for (size_t i = 0; i < emuCaptures.count; i++)
        if (emuCaptures.items[i] == capture)
            emuCaptures.items[i] = emuCaptures.items[--emuCaptures.count];
    capture->ended = true;
    return joined;
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *graph) {
    ENTER_DEVICE();
    REQUIRE_POINTER(graph);
    Stream *stream;
    TRY(emuFindStream(handle, &stream));
    Capture *capture = stream->capture;
    if (!capture)
        return FAIL(cudaErrorIllegalState, NULL, "the stream is not being captured");
    if (capture->origin != stream)
        return FAIL(cudaErrorStreamCaptureUnmatched, NULL, "the capture began in another stream");
    bool joined = endCapture(capture);
    *graph = joined && !capture->invalidated
                 ? emuPublishGraph(emuGraphOfCapture(&capture->work), emuCurrentDevice)
                 : NULL;
    emuClearOperations(&capture->work);
    if (capture->invalidated)
        return emuFailInvalidated();
    if (!joined)
        return FAIL(cudaErrorStreamCaptureUnjoined,
                    "record an event in it, and make the first stream wait for that.",
                    "another stream joined the capture and was never waited for");
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t handle, cudaStreamCaptureStatus *status) {
    ENTER_DEVICE();
    REQUIRE_POINTER(status);
    Stream *stream;
    TRY(emuFindStream(handle, &stream));
    *status = !stream->capture               ? cudaStreamCaptureStatusNone
              : stream->capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                             : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}

cudaError_t emuFindGraph(HandleKind kind, const void *handle, Graph **graph) {
    *graph = emuObjectOf(kind, handle);
    REQUIRE(*graph, "the graph was never %s, or has been destroyed",
            kind == HANDLE_GRAPH ? "created or captured" : "instantiated");
    return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    ENTER_DEVICE();
    REQUIRE_POINTER(graph);
    REQUIRE(flags == 0, "the flags must be 0");
    *graph = emuPublishGraph(emuAllocate(sizeof(Graph)), emuCurrentDevice);
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t handle) {
    ENTER_DEVICE();
    REQUIRE_POINTER(clone);
    Graph *graph;
    TRY(emuFindGraph(HANDLE_GRAPH, handle, &graph));
    *clone = emuPublishGraph(emuCopyGraph(graph), emuCurrentDevice);
    return cudaSuccess;
}

static cudaError_t sortedCopyOf(const Graph *graph, Graph **copy) {
    *copy = emuCopyGraph(graph);
    if (emuSortGraph(*copy))
        return cudaSuccess;
    emuFreeGraph(*copy);
    return FAIL(cudaErrorInvalidValue, NULL, "the graph's dependencies form a cycle");
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t handle,
                                 unsigned long long flags) {
    ENTER_DEVICE();
    REQUIRE_POINTER(executable);
    Graph *graph;
    TRY(emuFindGraph(HANDLE_GRAPH, handle, &graph));
    TRY(sortedCopyOf(graph, &graph));
    graph->freesOnLaunch = flags & cudaGraphInstantiateFlagAutoFreeOnLaunch;
    *executable = emuNewHandle(HANDLE_EXECUTABLE_GRAPH, graph, emuCurrentDevice);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *, cudaGraph_t, unsigned long long)
    __attribute__((alias("cudaGraphInstantiate")));

static cudaGraphExecUpdateResultInfo compareShapes(const Graph *old, const Graph *graph) {
    if (old->nodes.count != graph->nodes.count)
        return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorTopologyChanged, NULL, NULL};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *before = &old->nodes.items[i], *node = &graph->nodes.items[i];
        bool same = before->dependencies.count == node->dependencies.count;
        for (size_t j = 0; same && j < node->dependencies.count; j++)
            same = before->dependencies.items[j] == node->dependencies.items[j];
        if (!same || before->type != node->type)
            return (cudaGraphExecUpdateResultInfo){same ? cudaGraphExecUpdateErrorNodeTypeChanged
                                                        : cudaGraphExecUpdateErrorTopologyChanged,
                                                   node->handle, NULL};
    }
    return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateSuccess, NULL, NULL};
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t handle,
                                cudaGraphExecUpdateResultInfo *info) {
    ENTER_DEVICE();
    REQUIRE_POINTER(info);
    Graph *current, *graph;
    TRY(emuFindGraph(HANDLE_EXECUTABLE_GRAPH, executable, &current));
    TRY(emuFindGraph(HANDLE_GRAPH, handle, &graph));
    *info = compareShapes(current, graph);
    if (info->result != cudaGraphExecUpdateSuccess)
        return FAIL(cudaErrorGraphExecUpdateFailure, "instantiate the new graph instead.",
                    "the graphs differ in their nodes or edges");
    TRY(sortedCopyOf(graph, &graph));
    for (size_t i = 0; i < graph->nodes.count; i++) // Its nodes keep their first names.
        graph->nodes.items[i].handle = current->nodes.items[i].handle;
    Graph old = *current;
    current->nodes = graph->nodes;
    current->order = graph->order;
    *graph = old;
    emuFreeGraph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t handle) {
    ENTER_DEVICE();
    Graph *graph;
    Stream *stream;
    TRY(emuFindGraph(HANDLE_EXECUTABLE_GRAPH, executable, &graph));
    return emuFindStreamForWork(handle, &stream);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
    ENTER_DEVICE();
    Graph *graph;
    Stream *stream;
    TRY(emuFindGraph(HANDLE_EXECUTABLE_GRAPH, executable, &graph));
    TRY(emuFindStreamForWork(handle, &stream));
    if (stream->capture)
        cuemuUnsupported("launching a graph into a capture");
    TRY(emuHandOutAllocations(graph));
    emuLaunchGraph(graph, stream);
    return cudaSuccess;
}

static cudaError_t destroy(HandleKind kind, const void *handle) {
    Graph *graph;
    TRY(emuFindGraph(kind, handle, &graph));
    emuCloseHandle(handle);
    for (size_t i = 0; kind == HANDLE_GRAPH && i < graph->nodes.count; i++)
        emuCloseHandle(graph->nodes.items[i].handle);
    emuFreeGraph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    ENTER_DEVICE();
    return destroy(HANDLE_EXECUTABLE_GRAPH, executable);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    ENTER_DEVICE();
    return destroy(HANDLE_GRAPH, graph);
}
