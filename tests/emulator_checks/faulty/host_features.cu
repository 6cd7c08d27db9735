// Mistakes with textures, graph nodes, 3D copies, pools and NCCL.
// Build: nvcc host_features.cu -lnccl
#include "../cases.h"

#include <nccl.h>

__global__ void look(cudaTextureObject_t texture, float *out) {
    *out =
        tex1Dfetch<float>(texture, 2); // unwrittenTexel: error uninitialized-read /never written/
}

__global__ void lookAgain(cudaTextureObject_t texture, float *out) {
    *out = tex1Dfetch<float>(texture, 2); // freedTexture: error use-after-free /freed/
}

__global__ void lookForInt(cudaTextureObject_t texture, int *out) {
    *out = tex1Dfetch<int>(texture, 2); // wrongType: error illegal-address /of integers from/
}

__global__ void paint(cudaSurfaceObject_t surface, int x) {
    surf2Dwrite(1.0f, surface, x, 0); // columnAsX: error illegal-address /x counts bytes/
}

__global__ void paintBelow(cudaSurfaceObject_t surface) {
    surf2Dwrite(1.0f, surface, 0, 4); // belowSurface: error illegal-address /outside a surface/
}

static cudaSurfaceObject_t newSurface() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    REQUIRE(cudaCreateSurfaceObject(&surface, &resource) == cudaSuccess);
    return surface;
}

CASE(columnAsX) {
    paint<<<1, 1>>>(newSurface(), 3);
    cudaDeviceSynchronize();
}

CASE(belowSurface) {
    paintBelow<<<1, 1>>>(newSurface());
    cudaDeviceSynchronize();
}

static cudaTextureObject_t textureOver(float *memory) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, cudaCreateChannelDesc<float>(), 4 * sizeof(float)};
    cudaTextureDesc modes = {};
    cudaTextureObject_t texture;
    REQUIRE(cudaCreateTextureObject(&texture, &resource, &modes, NULL) == cudaSuccess);
    return texture;
}

CASE(unwrittenTexel) {
    look<<<1, 1>>>(textureOver(blank<float>(4)), blank<float>(1));
}

CASE(freedTexture) {
    float *memory = zeros<float>(4);
    cudaTextureObject_t texture = textureOver(memory);
    cudaFree(memory);
    lookAgain<<<1, 1>>>(texture, blank<float>(1));
}

CASE(wrongType) {
    lookForInt<<<1, 1>>>(textureOver(zeros<float>(4)), blank<int>(1));
    cudaDeviceSynchronize();
}

__global__ void lookInLayer(cudaTextureObject_t texture) {
    tex1DLayered<float>(texture, 0, 3); // noSuchLayer: error illegal-address /layers count from 0/
}

CASE(noSuchLayer) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMalloc3DArray(&resource.res.array.array, &format, {4, 0, 3}, cudaArrayLayered);
    cudaTextureDesc modes = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &modes, NULL);
    lookInLayer<<<1, 1>>>(texture);
    cudaDeviceSynchronize();
}

CASE(leakedArray) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, 4); // leakedArray: warning leak /call cudaFreeArray/
    exit(0);
}

CASE(widthInBytes) {
    float texels[4] = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms copy = {};
    cudaMallocArray(&copy.dstArray, &format, 4);
    copy.srcPtr = make_cudaPitchedPtr(texels, sizeof texels, 4, 1);
    copy.extent = make_cudaExtent(sizeof texels, 1, 1);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy); // widthInBytes: error failed-call /width in texels/
}

__global__ void mark(int *x) {
    *x += 1; // missingEdge: error stream-race /one node depend/
}

CASE(missingEdge) {
    int *x = zeros<int>(1);
    void *arguments[] = {&x};
    cudaKernelNodeParams kernel = {(void *)mark, 1, 1, 0, arguments, NULL};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel);
    cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, 0);
}

CASE(noArguments) {
    cudaKernelNodeParams kernel = {(void *)mark, 1, 1, 0, NULL, NULL};
    cudaGraph_t g;
    cudaGraphNode_t n;
    cudaGraphCreate(&g, 0);
    cudaGraphAddKernelNode(&n, g, 0, 0, &kernel); // noArguments: error failed-launch /is null/
}

__global__ void addOne(int *x) {
    *x += 1; // staleScratch: error uninitialized-read /never written/
}

__global__ void clear(int *x) {
    *x = 0; // notYetAllocated: error stream-race /cudaMallocAsync allocates it/
}

__global__ void clearLater(int *x) {
    *x = 0; // afterItsGraph: error use-after-free /freed/
}

static int *runWithScratch(void (*kernel)(int *)) {
    cudaStream_t stream = newStream();
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int *x;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&x, sizeof *x, stream);
    kernel<<<1, 1, 0, stream>>>(x);
    cudaFreeAsync(x, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, stream);
    return x;
}

CASE(staleScratch) {
    runWithScratch(addOne);
}

CASE(afterItsGraph) {
    clearLater<<<1, 1>>>(runWithScratch(clear));
}

CASE(notYetAllocated) {
    int *x;
    cudaMallocAsync(&x, sizeof *x, newStream());
    clear<<<1, 1, 0, newStream()>>>(x);
}

CASE(foreignFree) {
    int *x = blank<int>(1);
    cudaStream_t stream = newStream();
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaFreeAsync(x, stream); // foreignFree: error failed-call /a graph can free only/
    cudaStreamEndCapture(stream, &graph);
}

struct Pair {
    ncclComm_t comms[2];
    float *x[2];
    Pair() {
        ncclCommInitAll(comms, 2, NULL);
        for (int rank = 0; rank < 2; rank++) {
            cudaSetDevice(rank);
            x[rank] = zeros<float>(4);
        }
    }
    ~Pair() {
        for (float *memory : x)
            cudaFree(memory);
    }
};

// clang-format off
CASE(noGroup) {
    Pair p;
    ncclBcast(p.x[0], 4, ncclFloat, 0, p.comms[0], 0); // noGroup: error deadlock /waits for rank 1/
}

CASE(countsDiffer) {
    Pair p;
    ncclGroupStart();
    ncclBcast(p.x[0], 4, ncclFloat, 0, p.comms[0], 0);
    ncclBcast(p.x[1], 3, ncclFloat, 0, p.comms[1], 0); // countsDiffer: error deadlock /disagree/
    ncclGroupEnd();
}

CASE(countInBytes) {
    Pair p;
    ncclGroupStart();
    ncclSend(p.x[0], 16, ncclFloat, 1, p.comms[0], 0); // countInBytes: error out-of-bounds /16 el/
    ncclRecv(p.x[1], 16, ncclFloat, 0, p.comms[1], 0);
    ncclGroupEnd();
}

CASE(otherStream) {
    Pair p;
    cudaStream_t side = newStream(cudaStreamNonBlocking);
    ncclGroupStart();
    ncclSend(p.x[0], 4, ncclFloat, 1, p.comms[0], 0);
    ncclRecv(p.x[1], 4, ncclFloat, 0, p.comms[1], side); // otherStream: error stream-race /cudaMemset/
    ncclGroupEnd();
}

CASE(oneDevice) {
    ncclComm_t comms[2];
    int devices[] = {0, 0};
    ncclCommInitAll(comms, 2, devices); // oneDevice: error failed-call /both on device 0/
}

CASE(idNotSent) {
    ncclUniqueId id = {};
    ncclComm_t comm;
    ncclCommInitRank(&comm, 2, id, 1); // idNotSent: error failed-call /sends all sizeof/
}

CASE(usedWhileJoining) {
    ncclUniqueId id;
    ncclComm_t comm;
    ncclGetUniqueId(&id);
    ncclGroupStart();
    ncclCommInitRank(&comm, 2, id, 0);
    ncclBcast(NULL, 0, ncclInt, 0, comm, 0); // usedWhileJoining: error failed-call /not all ranks/
}
// clang-format on
