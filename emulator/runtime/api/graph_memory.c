// cudaMallocAsync and cudaFreeAsync in a capture. The buffer is made at once, since the program
// needs its address. It keeps that address when it is freed, and each launch renews it.
#include "api/graph_memory.h"

#include "api/allocation.h"
#include "api/work.h"
#include "report/phrases.h"

cudaError_t emuCaptureAllocation(Stream *stream, int device, void **pointer, size_t bytes) {
    TRY(emuAllocateInStream(stream, device, pointer, bytes));
    if (*pointer)
        emuBufferAt((uintptr_t)*pointer)->isOfGraph = true;
    return cudaSuccess;
}

cudaError_t emuCaptureFree(Stream *stream, void *pointer) {
    Buffer *buffer = emuBufferAt((uintptr_t)pointer);
    if (!buffer || !buffer->isOfGraph || buffer->base != (uintptr_t)pointer)
        return FAIL(cudaErrorInvalidValue, "free it after cudaStreamEndCapture.",
                    "a graph can free only what cudaMallocAsync gave during a capture");
    emuIssue(stream, &(Operation){.kind = OP_FREE, .to.address = buffer->base});
    if (!buffer->wasHandedOut && !buffer->freed) // So it is no leak if nothing launches the graph.
        emuFreeBuffer(buffer, emuCall.pc);
    return cudaSuccess;
}

// The buffer that the node allocates, unless the graph also frees it.
static Buffer *lastingAllocation(const Graph *graph, const Node *node) {
    if (node->type != cudaGraphNodeTypeMemAlloc)
        return NULL;
    uintptr_t address = node->work.items[0].to.address;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *other = &graph->nodes.items[i];
        if (other->type == cudaGraphNodeTypeMemFree && other->work.items[0].to.address == address)
            return NULL;
    }
    return emuBufferAt(address);
}

// The host may use these as soon as the launch returns, so they cannot wait for their nodes to run.
cudaError_t emuHandOutAllocations(const Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Buffer *buffer = lastingAllocation(graph, &graph->nodes.items[i]);
        if (!buffer)
            continue;
        emuRunQueue(); // It may hold the free.
        if (buffer->wasHandedOut && !buffer->freed && !graph->freesOnLaunch)
            return FAIL(cudaErrorInvalidValue,
                        "free it in the graph or between launches, or instantiate with "
                        "cudaGraphInstantiateFlagAutoFreeOnLaunch.",
                        "the last launch allocated %s, and nothing has freed it",
                        emuBufferName(buffer));
        emuRenewBuffer(buffer);
        buffer->wasHandedOut = true;
    }
    return cudaSuccess;
}
