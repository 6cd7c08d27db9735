// Graphs by capture: a list of operations, with clocks that count from the start of the capture.
#include "api/call.h"
#include "api/work.h"
#include "streams/handles.h"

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
    capture->forbidsUnsafeCalls = mode != cudaStreamCaptureModeRelaxed;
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

static Operation copyOperation(Operation operation) {
    Launch *launch = &operation.launch;
    if (launch->closure)
        launch->closure =
            memcpy(emuAllocate(launch->closureBytes), launch->closure, launch->closureBytes);
    return operation;
}

static void *newGraphHandle(HandleKind kind, const Graph *original) {
    Graph *graph = emuAllocate(sizeof *graph);
    for (size_t i = 0; i < original->count; i++)
        APPEND(*graph, copyOperation(original->items[i]));
    return emuNewHandle(kind, graph, emuCurrentDevice);
}

static void clearGraph(Graph *graph) {
    for (size_t i = 0; i < graph->count; i++)
        free(graph->items[i].launch.closure);
    free(graph->items);
    *graph = (Graph){0};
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
    *graph = joined && !capture->invalidated ? newGraphHandle(HANDLE_GRAPH, &capture->graph) : NULL;
    clearGraph(&capture->graph);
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

static cudaError_t findGraph(HandleKind kind, const void *handle, Graph **graph) {
    *graph = emuObjectOf(kind, handle);
    REQUIRE(*graph, "the graph was never %s, or has been destroyed",
            kind == HANDLE_GRAPH ? "captured" : "instantiated");
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t *nodes, size_t *count) {
    ENTER_DEVICE();
    REQUIRE_POINTER(count);
    Graph *graph;
    TRY(findGraph(HANDLE_GRAPH, handle, &graph));
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->count ? (cudaGraphNode_t)&graph->items[i] : NULL;
    *count = nodes ? MIN(*count, graph->count) : graph->count;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t handle,
                                 unsigned long long flags) {
    ENTER_DEVICE();
    (void)flags; // They concern allocations, priorities and launches from a kernel.
    REQUIRE_POINTER(executable);
    Graph *graph;
    TRY(findGraph(HANDLE_GRAPH, handle, &graph));
    *executable = newGraphHandle(HANDLE_EXECUTABLE_GRAPH, graph);
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *, cudaGraph_t, unsigned long long)
    __attribute__((alias("cudaGraphInstantiate")));

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t handle) {
    ENTER_DEVICE();
    Graph *graph;
    Stream *stream;
    TRY(findGraph(HANDLE_EXECUTABLE_GRAPH, executable, &graph));
    return emuFindStreamForWork(handle, &stream);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t handle) {
    ENTER_DEVICE();
    Graph *graph;
    Stream *stream;
    TRY(findGraph(HANDLE_EXECUTABLE_GRAPH, executable, &graph));
    TRY(emuFindStreamForWork(handle, &stream));
    if (stream->capture)
        cuemuUnsupported("launching a graph into a capture");

    const Clock start = emuStreamClock(stream);
    const uint64_t firstSerial = emuOperationsIssued;
    for (size_t i = 0; i < graph->count; i++) {
        Operation operation = copyOperation(graph->items[i]);
        operation.serial = ++emuOperationsIssued;
        for (int slot = 0; slot < CLOCK_SLOTS; slot++)
            if (operation.clock.serials[slot])
                operation.clock.serials[slot] += firstSerial;
        joinClocks(&operation.clock, &start);
        emuAdvanceStream(stream, &operation.clock);
        emuEnqueue(&operation);
    }
    return cudaSuccess;
}

static cudaError_t destroy(HandleKind kind, const void *handle) {
    Graph *graph;
    TRY(findGraph(kind, handle, &graph));
    emuCloseHandle(handle);
    clearGraph(graph);
    free(graph);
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
