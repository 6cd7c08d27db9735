// Graphs built node by node, 3D allocations and copies, and memory pools.
#include "conformance.h"

#include <stdint.h>

static void show(const char *what, cudaError_t error) {
    printf("%s: %s\n", what, error == cudaSuccess ? "accepted" : "refused");
    cudaGetLastError();
}

// Appends a decimal digit, so the result spells the order in which nodes ran.
template <class T> __global__ void append(T *number, char digit, double base) {
    *number = *number * (T)base + digit;
}

static void CUDART_CB negate(void *number) {
    *(int *)number = -*(int *)number;
}

static void graphs(cudaStream_t stream) {
    int *d, *h;
    MUST(cudaMalloc(&d, 2 * sizeof(int)));
    MUST(cudaMallocHost(&h, 2 * sizeof(int)));
    cudaGraph_t graph, child, clone;
    cudaGraphNode_t fill, sides[2], join, last, nested, copy, host, found[8];
    MUST(cudaGraphCreate(&graph, 0));

    int *target = d;
    char digit = 3;
    double base = 10;
    void *arguments[] = {&target, &digit, &base};
    cudaKernelNodeParams kernel = {};
    kernel.func = (void *)append<int>;
    kernel.gridDim = kernel.blockDim = dim3(1);
    kernel.kernelParams = arguments;
    MUST(cudaGraphAddKernelNode(&last, graph, NULL, 0, &kernel)); // Added first, and runs late.

    cudaMemsetParams set = {};
    set.dst = d;
    set.value = 258;
    set.elementSize = 4;
    set.width = 2;
    set.height = 1;
    MUST(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &set));
    for (int side = 0; side < 2; side++) {
        target = d + side;
        digit = (char)(side + 1);
        MUST(cudaGraphAddKernelNode(&sides[side], graph, &fill, 1, &kernel));
    }
    MUST(cudaGraphAddEmptyNode(&join, graph, sides, 2));
    MUST(cudaGraphAddDependencies(graph, &join, &last, NULL, 1));

    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    append<<<1, 1, 0, stream>>>(d, 4, 10);
    append<<<1, 1, 0, stream>>>(d, 5, 10);
    append<<<1, 1, 0, stream>>>(d + 1, 6, 10);
    MUST(cudaStreamEndCapture(stream, &child));
    MUST(cudaGraphAddChildGraphNode(&nested, graph, &last, 1, child));
    MUST(cudaGraphAddMemcpyNode1D(&copy, graph, &nested, 1, h, d, 8, cudaMemcpyDeviceToHost));
    cudaHostNodeParams call = {negate, h};
    MUST(cudaGraphAddHostNode(&host, graph, &copy, 1, &call));

    size_t count = 8, roots = 0, edges = 0, childEdges = 0;
    MUST(cudaGraphGetNodes(graph, found, &count));
    MUST(cudaGraphGetRootNodes(graph, NULL, &roots));
    MUST(cudaGraphGetEdges(graph, NULL, NULL, NULL, &edges));
    MUST(cudaGraphGetEdges(child, NULL, NULL, NULL, &childEdges));
    printf("%zu nodes, %zu root, %zu edges and %zu captured; types", count, roots, edges,
           childEdges);
    for (cudaGraphNode_t node : found) {
        cudaGraphNodeType type;
        MUST(cudaGraphNodeGetType(node, &type));
        printf(" %d", (int)type);
    }
    printf("\n");

    cudaGraphExec_t executable, refused;
    MUST(cudaGraphInstantiate(&executable, graph, 0));
    auto launch = [&](const char *what) {
        MUST(cudaGraphLaunch(executable, stream));
        MUST(cudaStreamSynchronize(stream));
        printf("%s: %d %d\n", what, h[0], h[1]);
    };
    launch("as built");
    digit = 7;
    MUST(cudaGraphExecKernelNodeSetParams(executable, sides[1], &kernel));
    launch("with the executable's node changed");
    digit = 8;
    MUST(cudaGraphKernelNodeSetParams(sides[1], &kernel));
    launch("with the graph's node changed");
    cudaGraphExecUpdateResultInfo info;
    MUST(cudaGraphExecUpdate(executable, graph, &info));
    launch("updated");
    set.value = 9;
    MUST(cudaGraphExecMemsetNodeSetParams(executable, fill, &set));
    call.userData = h + 1;
    MUST(cudaGraphExecHostNodeSetParams(executable, host, &call));
    launch("with another fill and host call");
    show("a fill's parameters for a kernel", cudaGraphMemsetNodeSetParams(last, &set));
    show("an update with another shape", cudaGraphExecUpdate(executable, child, &info));
    printf("its result: %d\n", (int)info.result);

    MUST(cudaGraphClone(&clone, graph));
    show("a dependency in another graph", cudaGraphAddEmptyNode(found, clone, &fill, 1));
    show("an edge twice", cudaGraphAddDependencies(graph, &join, &last, NULL, 1));
    cudaError_t cycle = cudaGraphAddDependencies(graph, &host, &fill, NULL, 1);
    show("a cycle", cycle != cudaSuccess ? cycle : cudaGraphInstantiate(&refused, graph, 0));
    kernel.blockDim = dim3(2048);
    show("too large a block", cudaGraphAddKernelNode(found, graph, NULL, 0, &kernel));
    set.elementSize = 3;
    show("elements of 3 bytes", cudaGraphAddMemsetNode(found, graph, NULL, 0, &set));
    MUST(cudaGraphDestroy(graph));
    launch("after the graph is destroyed");
    MUST(cudaGraphExecDestroy(executable));
    MUST(cudaFree(d));
    MUST(cudaFreeHost(h));
}

static void volumes(cudaStream_t stream) {
    char letters[] = "abcdefghijklmnopqrstuvwx", back[5 * 4 * 3 + 1] = "";
    cudaExtent whole = make_cudaExtent(5, 4, 3);
    cudaPitchedPtr volume;
    MUST(cudaMalloc3D(&volume, whole));
    printf("pitch %zu, %zu by %zu\n", volume.pitch, volume.xsize, volume.ysize);
    MUST(cudaMemset3D(volume, '.', whole));
    MUST(cudaMemset3DAsync(volume, '#', make_cudaExtent(1, 2, 2), stream));

    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(letters, 4, 4, 3);
    in.srcPos = make_cudaPos(1, 1, 0);
    in.dstPtr = out.srcPtr = volume;
    in.dstPos = make_cudaPos(2, 1, 1);
    in.extent = make_cudaExtent(3, 2, 2);
    in.kind = cudaMemcpyHostToDevice;
    MUST(cudaMemcpy3DAsync(&in, stream));
    out.dstPtr = make_cudaPitchedPtr(back, 5, 5, 4);
    out.extent = whole;
    out.kind = cudaMemcpyDeviceToHost;
    MUST(cudaMemcpy3D(&out));
    printf("%s\n", back);

    out.extent = make_cudaExtent(6, 4, 3);
    show("wider than the pitch", cudaMemcpy3D(&out));
    out.extent = make_cudaExtent(5, 5, 2);
    show("higher than a slice", cudaMemcpy3D(&out));
    in.dstPos.z = 2;
    show("deeper than the allocation", cudaMemcpy3D(&in));
    in.srcPtr.ptr = NULL;
    show("no source", cudaMemcpy3D(&in));
    MUST(cudaFree(volume.ptr));
}

static void printPool(const char *when, cudaMemPool_t pool) {
    uint64_t used, mostUsed, reserved;
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &mostUsed));
    MUST(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved));
    printf("%s: %zu used, at most %zu, %s reserved\n", when, (size_t)used, (size_t)mostUsed,
           reserved ? "some" : "none");
}

static void pools(cudaStream_t stream) {
    cudaMemPool_t usual, own, current;
    MUST(cudaDeviceGetDefaultMemPool(&usual, 0));
    float *a, *b;
    MUST(cudaMallocAsync(&a, 1000, stream));
    printPool("allocated", usual);
    MUST(cudaFreeAsync(a, stream));
    MUST(cudaStreamSynchronize(stream));
    printPool("freed and waited for", usual);

    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    MUST(cudaMemPoolCreate(&own, &properties));
    uint64_t threshold = UINT64_MAX;
    MUST(cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &threshold));
    MUST(cudaMallocFromPoolAsync(&a, 4096, own, stream));
    MUST(cudaDeviceSetMemPool(0, own));
    MUST(cudaMallocAsync(&b, 1 << 20, stream));
    printPool("two from its own pool", own);
    MUST(cudaFreeAsync(a, stream));
    MUST(cudaFreeAsync(b, stream));
    MUST(cudaStreamSynchronize(stream));
    printPool("kept", own);
    MUST(cudaMemPoolTrimTo(own, 0));
    printPool("trimmed", own);
    show("setting the bytes in use",
         cudaMemPoolSetAttribute(own, cudaMemPoolAttrUsedMemCurrent, &threshold));
    MUST(cudaMemPoolDestroy(own));
    MUST(cudaDeviceGetMemPool(&current, 0));
    printf("the default pool is current again: %d\n", current == usual);
    show("destroying the default pool", cudaMemPoolDestroy(usual));
}

int main() {
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    graphs(stream);
    volumes(stream);
    pools(stream);
    MUST(cudaStreamDestroy(stream));
}
