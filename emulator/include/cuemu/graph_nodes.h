// Graphs built node by node. Also valid C.
#ifndef CUEMU_GRAPH_NODES_H
#define CUEMU_GRAPH_NODES_H

typedef enum cudaGraphNodeType {
    cudaGraphNodeTypeKernel = 0,
    cudaGraphNodeTypeMemcpy = 1,
    cudaGraphNodeTypeMemset = 2,
    cudaGraphNodeTypeHost = 3,
    cudaGraphNodeTypeGraph = 4,
    cudaGraphNodeTypeEmpty = 5,
    cudaGraphNodeTypeWaitEvent = 6,
    cudaGraphNodeTypeEventRecord = 7,
    cudaGraphNodeTypeMemAlloc = 10,
    cudaGraphNodeTypeMemFree = 11
} cudaGraphNodeType;

typedef struct cudaKernelNodeParams {
    void *func;
    dim3 gridDim, blockDim;
    unsigned sharedMemBytes;
    void **kernelParams, **extra;
} cudaKernelNodeParams;

typedef struct cudaMemsetParams {
    void *dst;
    size_t pitch;
    unsigned value, elementSize;
    size_t width, height;
} cudaMemsetParams;

typedef struct cudaHostNodeParams {
    cudaHostFn_t fn;
    void *userData;
} cudaHostNodeParams;

typedef enum cudaGraphExecUpdateResult {
    cudaGraphExecUpdateSuccess = 0,
    cudaGraphExecUpdateError = 1,
    cudaGraphExecUpdateErrorTopologyChanged = 2,
    cudaGraphExecUpdateErrorNodeTypeChanged = 3
} cudaGraphExecUpdateResult;

typedef struct cudaGraphExecUpdateResultInfo {
    cudaGraphExecUpdateResult result;
    cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

typedef struct cudaGraphEdgeData_st cudaGraphEdgeData; // Only null is supported.

// The parameters with which every call that adds a node begins.
#define CUEMU_NEW_NODE                                                                             \
    cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *dependencies, size_t count

// NOLINTBEGIN(bugprone-macro-parentheses): Parameters is a type.
#define CUEMU_NODE_CALLS(Type, Parameters)                                                         \
    cudaError_t cudaGraphAdd##Type##Node(CUEMU_NEW_NODE, const Parameters *parameters);            \
    cudaError_t cudaGraph##Type##NodeSetParams(cudaGraphNode_t node,                               \
                                               const Parameters *parameters);                      \
    cudaError_t cudaGraphExec##Type##NodeSetParams(                                                \
        cudaGraphExec_t executable, cudaGraphNode_t node, const Parameters *parameters);
// NOLINTEND(bugprone-macro-parentheses)
CUEMU_NODE_CALLS(Kernel, cudaKernelNodeParams)
CUEMU_NODE_CALLS(Memset, cudaMemsetParams)
CUEMU_NODE_CALLS(Memcpy, cudaMemcpy3DParms)
CUEMU_NODE_CALLS(Host, cudaHostNodeParams)

enum cudaGraphInstantiateFlags {
    cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
    cudaGraphInstantiateFlagUseNodePriority = 8
};

enum cudaGraphDebugDotFlags {
    cudaGraphDebugDotFlagsVerbose = 1,
    cudaGraphDebugDotFlagsKernelNodeParams = 4
};
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags);

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphAddEmptyNode(CUEMU_NEW_NODE);
cudaError_t cudaGraphAddChildGraphNode(CUEMU_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddEventRecordNode(CUEMU_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddEventWaitNode(CUEMU_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddMemcpyNode1D(CUEMU_NEW_NODE, void *to, const void *from, size_t bytes,
                                     cudaMemcpyKind kind);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *data,
                                     size_t count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *data, size_t *count);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info);

// A kernel whose address was cast to void * leaves a function that unpacks its arguments.
void cuemuKeepKernel(const void *kernel, void (*call)(const void *kernel, void **arguments));
void cuemuCallKernel(const void *kernel, void **arguments);

#endif
