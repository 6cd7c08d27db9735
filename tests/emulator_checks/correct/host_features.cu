// The per-thread default stream, and each of NCCL's calls with a thread for each rank.
// Build: nvcc host_features.cu -lnccl --default-stream per-thread
#include "../cases.h"

#include <initializer_list>
#include <nccl.h>
#include <thread>

__global__ void set(int *x, int value) {
    *x = value;
}

CASE(drawsAGraph) {
    int *x = blank<int>(1);
    cudaGraph_t graph;
    cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
    cudaMemsetAsync(x, 0, sizeof *x);
    set<<<1, 1>>>(x, 1);
    cudaStreamEndCapture(0, &graph);
    FILE *file = tmpfile();
    char path[32], text[128] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    REQUIRE(cudaGraphDebugDotPrint(graph, path, 0) == cudaSuccess);
    REQUIRE(fread(text, 1, sizeof text - 1, file) > 0);
    REQUIRE(strstr(text, "MEMSET") && strstr(text, "set\"") && strstr(text, "1 -> 2;"));
    fclose(file);
    cudaFree(x);
}

CASE(capturesThePerThreadStream) {
    int *x = zeros<int>(1);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    REQUIRE(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal) ==
            cudaSuccess);
    set<<<1, 1>>>(x, 7);
    REQUIRE(cudaStreamEndCapture(0, &graph) == cudaSuccess);
    REQUIRE(fetch(x) == 0);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, 0);
    REQUIRE(fetch(x) == 7);
}

__global__ void increment(int *x) {
    *x += 1;
}

template <class Work> static cudaGraph_t captured(Work work) {
    cudaGraph_t graph;
    REQUIRE(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal) == cudaSuccess);
    work();
    REQUIRE(cudaStreamEndCapture(0, &graph) == cudaSuccess);
    return graph;
}

static cudaGraphExec_t instantiated(cudaGraph_t graph, unsigned flags = 0) {
    cudaGraphExec_t executable;
    REQUIRE(cudaGraphInstantiate(&executable, graph, flags) == cudaSuccess);
    return executable;
}

static bool mayAllocate(cudaStreamCaptureMode mode, bool inAnotherThread) {
    int *old = blank<int>(1), *x;
    bool may = false;
    auto allocate = [&] { may = !cudaMalloc(&x, sizeof *x) && !cudaFree(old); };
    cudaGraph_t graph;
    cudaStreamBeginCapture(0, mode);
    inAnotherThread ? std::thread(allocate).join() : allocate();
    REQUIRE(may == (cudaStreamEndCapture(0, &graph) == cudaSuccess));
    return may;
}

CASE(captureModes) {
    REQUIRE(!mayAllocate(cudaStreamCaptureModeGlobal, true));
    REQUIRE(!mayAllocate(cudaStreamCaptureModeThreadLocal, false));
    REQUIRE(mayAllocate(cudaStreamCaptureModeThreadLocal, true));
    REQUIRE(mayAllocate(cudaStreamCaptureModeRelaxed, false));
}

CASE(synchronizesAnotherDeviceDuringACapture) {
    captured([] {
        cudaSetDevice(1);
        REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
        cudaSetDevice(0);
    });
}

CASE(launchesOfOneGraphFollowEachOther) {
    int *x = zeros<int>(1);
    cudaDeviceSynchronize();
    void *arguments[] = {&x};
    cudaKernelNodeParams kernel = {(void *)increment, 1, 1, 0, arguments, NULL};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExecUpdateResultInfo info;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel);
    cudaGraphExec_t executable = instantiated(graph);
    cudaGraphLaunch(executable, newStream());
    cudaGraphExecUpdate(executable, graph, &info);
    cudaGraphLaunch(executable, newStream());
    cudaGraphLaunch(executable, 0);
    REQUIRE(fetch(x) == 3);
}

CASE(eventNodes) {
    int *x = zeros<int>(1);
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaGraph_t first = captured([&] {
        cudaEventRecordWithFlags(start, 0, cudaEventRecordExternal);
        increment<<<1, 1>>>(x);
    });
    cudaGraphNode_t nodes[3];
    size_t count = 2;
    cudaGraphGetNodes(first, nodes, &count);
    cudaGraphAddEventRecordNode(&nodes[2], first, &nodes[1], 1, end);
    cudaGraph_t second = captured([&] {
        cudaStreamWaitEvent(0, end, cudaEventWaitExternal);
        increment<<<1, 1>>>(x);
    });
    cudaGraph_t third;
    cudaGraphCreate(&third, 0);
    cudaGraphAddEventWaitNode(&nodes[0], third, NULL, 0, end);
    cudaGraphAddChildGraphNode(&nodes[1], third, nodes, 1, captured([&] { set<<<1, 1>>>(x, 9); }));
    cudaDeviceSynchronize();

    for (cudaGraph_t follower : {second, third}) {
        cudaGraphLaunch(instantiated(first), newStream());
        cudaGraphLaunch(instantiated(follower), newStream());
        cudaDeviceSynchronize();
        REQUIRE(fetch(x) == (follower == second ? 2 : 9));
    }
    REQUIRE(cudaEventRecordWithFlags(end, 0, cudaEventRecordExternal) == cudaErrorIllegalState);
}

CASE(graphWithScratchMemory) {
    int *x = zeros<int>(1), *scratch;
    size_t before, after, total;
    cudaMemGetInfo(&before, &total);
    cudaGraphExec_t executable = instantiated(captured([&] {
        cudaMallocAsync(&scratch, 1 << 20, 0);
        cudaMemcpyAsync(scratch, x, sizeof *x, cudaMemcpyDeviceToDevice);
        increment<<<1, 1>>>(scratch);
        cudaMemcpyAsync(x, scratch, sizeof *x, cudaMemcpyDeviceToDevice);
        cudaFreeAsync(scratch, 0);
    }));
    for (int i = 0; i < 3; i++)
        cudaGraphLaunch(executable, 0);
    REQUIRE(fetch(x) == 3);
    cudaMemGetInfo(&after, &total);
    REQUIRE(after == before);
}

CASE(memoryOutlivesItsGraph) {
    int *x;
    cudaGraph_t graph = captured([&] {
        cudaMallocAsync(&x, sizeof *x, 0);
        set<<<1, 1>>>(x, 5);
    });
    cudaGraphExec_t allocates = instantiated(graph);
    cudaGraphExec_t frees = instantiated(captured([&] { cudaFreeAsync(x, 0); }));
    for (int way = 0; way < 3; way++) {
        REQUIRE(cudaGraphLaunch(allocates, 0) == cudaSuccess && fetch(x) == 5);
        REQUIRE(cudaGraphLaunch(allocates, 0) == cudaErrorInvalidValue);
        REQUIRE(!(way == 0   ? cudaGraphLaunch(frees, 0)
                  : way == 1 ? cudaFreeAsync(x, 0)
                             : cudaFree(x)));
    }
    cudaGraphExecDestroy(allocates);
    allocates = instantiated(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
    REQUIRE(!cudaGraphLaunch(allocates, 0) && !cudaGraphLaunch(allocates, 0) && fetch(x) == 5);
}

CASE(launchesWithAnArray) {
    int *x = blank<int>(1), value = 4;
    void *arguments[] = {&x, &value};
    cudaLaunchConfig_t config = {1, 1, 0, 0, NULL, 0};
    REQUIRE(cudaLaunchKernelExC(&config, (const void *)set, arguments) == cudaSuccess);
    REQUIRE(fetch(x) == 4);
}

__global__ void lookInLayer(cudaTextureObject_t texture, bool hasRows, float *out) {
    *out = hasRows ? tex2DLayered<float>(texture, 1, 1, 2) : tex1DLayered<float>(texture, 1, 2);
}

CASE(layeredTextures) {
    float texels[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, *out = blank<float>(1);
    for (size_t height : {0, 2}) {
        cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        cudaMemcpy3DParms copy = {};
        cudaMalloc3DArray(&copy.dstArray, &format, {2, height, 3}, cudaArrayLayered);
        copy.extent = {2, height ? height : 1, 3};
        copy.srcPtr = {texels, 2 * sizeof(float), 2, copy.extent.height};
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
        cudaResourceDesc resource = {};
        resource.res.array.array = copy.dstArray;
        cudaTextureDesc modes = {};
        modes.filterMode = cudaFilterModeLinear;
        cudaTextureObject_t texture;
        cudaCreateTextureObject(&texture, &resource, &modes, NULL);
        lookInLayer<<<1, 1>>>(texture, height, out);
        REQUIRE(fetch(out) == (height ? 9.5f : 4.5f)); // The mean of the last layer.
    }
}

CASE(copiesAVolumeToAPeer) {
    cudaMemcpy3DPeerParms copy = {};
    cudaExtent whole = {4, 3, 2};
    for (int device : {1, 0}) {
        cudaPitchedPtr *side = device ? &copy.srcPtr : &copy.dstPtr;
        cudaSetDevice(device);
        cudaMalloc3D(side, whole);
        cudaMemset3D(*side, device, whole);
    }
    copy.srcDevice = 1;
    copy.dstPos = {3, 2, 1};
    copy.extent = {1, 1, 1};
    REQUIRE(cudaMemcpy3DPeer(&copy) == cudaSuccess);
    const char *last = (char *)copy.dstPtr.ptr + 5 * copy.dstPtr.pitch + 3;
    REQUIRE(fetch(last) == 1 && fetch(last - 1) == 0);
    cudaFree(copy.srcPtr.ptr);
}

template <class T> static void runRank(ncclUniqueId id, int rank, ncclDataType_t type) {
    cudaSetDevice(rank);
    ncclComm_t comm;
    ncclCommInitRank(&comm, 2, id, rank);
    T mine[2] = {T(rank ? 6.0f : 2.0f), T(rank ? 3.0f : 5.0f)}, *in = blank<T>(2),
      *out = zeros<T>(2);
    cudaMemcpy(in, mine, sizeof mine, cudaMemcpyHostToDevice);
    auto holds = [&](float first, float second) {
        return (float)fetch(out) == first && (float)fetch(out + 1) == second;
    };
    const float results[][2] = {{8, 8}, {12, 15}, {6, 5}, {2, 3}, {4, 4}};
    for (int op = ncclSum; op <= ncclAvg; op++) {
        ncclAllReduce(in, out, 2, type, (ncclRedOp_t)op, comm, 0);
        REQUIRE(holds(results[op][0], results[op][1]));
    }
    ncclReduce(in, rank ? out : NULL, 2, type, ncclMax, 1, comm, 0);
    REQUIRE(rank ? holds(6, 5) : holds(4, 4));
    ncclBroadcast(rank ? in : NULL, out, 2, type, 1, comm, 0);
    REQUIRE(holds(6, 3));
    ncclReduceScatter(in, out, 1, type, ncclProd, comm, 0);
    REQUIRE(holds(rank ? 15 : 12, 3));
    ncclAllGather(in, out, 1, type, comm, 0);
    REQUIRE(holds(2, 6));
    ncclGroupStart();
    ncclRecv(out, 2, type, 1 - rank, comm, 0);
    ncclSend(in, 2, type, 1 - rank, comm, 0);
    ncclGroupEnd();
    REQUIRE(rank ? holds(2, 5) : holds(6, 3));
    ncclCommDestroy(comm);
    cudaFree(in);
    cudaFree(out);
}

template <class T> static void runRanks(ncclDataType_t type) {
    ncclUniqueId id;
    ncclGetUniqueId(&id);
    std::thread other(runRank<T>, id, 1, type);
    runRank<T>(id, 0, type);
    other.join();
}

CASE(collectives) {
    runRanks<float>(ncclFloat);
    runRanks<long long>(ncclInt64);
    runRanks<unsigned char>(ncclUint8);
    runRanks<__half>(ncclHalf);
    runRanks<__nv_bfloat16>(ncclBfloat16);
}
