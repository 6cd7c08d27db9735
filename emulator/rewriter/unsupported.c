#include "rewriter/unsupported.h"

#include "rewriter/tokens.h"
#include "support/files.h"
#include "support/memory.h"

#include <string.h>

typedef struct {
    const char *prefixes; // Separated by spaces.
    const char *feature;
} Feature;

static const Feature headers[] = {
    {"thrust/", "this part of Thrust"},
    {"cub/", "this part of CUB"},
    {"cuda/", "this part of libcu++"},
    {"cutlass/ cute/", "CUTLASS"},
    {"cublas", "this part of cuBLAS"},
    {"curand", "this part of cuRAND"},
    {"cufft", "this part of cuFFT"},
    {"cusparse", "cuSPARSE"},
    {"cusolver", "cuSOLVER"},
    {"cudnn", "cuDNN"},
    {"npp", "NPP"},
    {"nvrtc.h", "NVRTC"},
    {"nvml.h", "NVML"},
    {"cupti", "CUPTI"},
    {"cuda_fp8 cuda_fp6 cuda_fp4", "floating-point types smaller than half"},
    {"cuda_gl_interop.h cudaGL.h cuda_egl_interop.h cuda_d3d", "graphics interoperability"},
    {"cuda_texture texture_ cuda_surface surface_ channel_descriptor.h",
     "this part of textures and surfaces"},
    {"cooperative_groups/", "this part of cooperative groups"},
    {"cuda_awbarrier", "asynchronous barriers"},
    {"cuda_occupancy.h", "the standalone occupancy calculator"},
    {"cudaTypedefs.h cudaProfiler", "the driver API"},
    {"cudaEGL cudaGLTypedefs.h cudaVDPAU cuda_vdpau_interop.h", "graphics interoperability"},
    {"nvtx3/ nvToolsExt", "this part of NVTX"},
    {"nccl_device", "this part of NCCL"},
    {"nvperf_ generated_cuda generated_nvtx Openacc/cupti Openmp/cupti", "CUPTI"},
    {"nvJitLink.h nvvm.h nvFatbin.h nvPTXCompiler.h nv_decode.h fatbinary_section.h",
     "the compiler's libraries"},
    {"nvblas.h nvjpeg cufile cudalibxt.h", "this library"},
    {"crt/ sm_20_ sm_30_ sm_32_ sm_35_ sm_60_ sm_61_ common_functions.h host_config.h "
     "device_types.h "
     "device_double_functions.h device_atomic_functions.hpp vector_functions.hpp cuda_fp16.hpp "
     "cuda_bf16.hpp cuda_pipeline_helpers.h cuda_stdint.h cudart_platform.h",
     "this internal header, which a .cu file does not need"},
};

static const Feature names[] = {
    {"tex1D tex2D tex3D texCubemap surf1D surf2D surf3D cudaTexture cudaSurface cudaArray "
     "cudaMallocArray cudaMalloc3DArray cudaCreateTexture cudaCreateSurface "
     "cudaChannelFormat cudaCreateChannelDesc cudaResourceDesc cudaResourceView cudaGetTexture "
     "cudaGetSurface cudaMipmapped cudaMallocMipmapped cudaResourceTypeMipmapped "
     "cudaMemcpyToArrayAsync cudaMemcpyFromArrayAsync cudaMemcpyArrayToArray "
     "cudaMemcpy2DArrayToArray",
     "this part of textures and surfaces"},
    {"cublas CUBLAS_", "this part of cuBLAS"},
    {"curand CURAND_", "this part of cuRAND"},
    {"cufft CUFFT_", "this part of cuFFT"},
    {"nccl", "this part of NCCL"},
    {"__cluster", "this part of thread block clusters"},
    {"cudaLaunchAttribute", "this launch attribute"},
    {"cudaGraphics cudaGL", "graphics interoperability"},
    {"cudaGraphAdd cudaGraphExec cudaGraphNode cudaGraphKernelNode cudaGraphMem cudaGraphHostNode "
     "cudaGraphEvent cudaGraphChild cudaGraphConditional cudaGraphSetConditional "
     "cudaGraphDestroyNode cudaGraphRemove cudaGraphInstantiateWithParams "
     "cudaGraphInstantiateParams cudaGraphInstantiateFlag cudaGraphDebugDotFlags cudaMemAllocNode "
     "cudaUserObject cudaDeviceGetGraphMem cudaDeviceGraphMem "
     "cudaStreamGetCaptureInfo cudaStreamUpdateCapture cudaStreamBeginCaptureToGraph "
     "cudaThreadExchangeStreamCapture",
     "this part of graphs"},
    {"cudaStreamAttr cudaStreamSetAttribute cudaStreamGetAttribute cudaAccessP "
     "cudaLimitPersistingL2 cudaCtxResetPersistingL2",
     "stream attributes and the L2 cache's policies"},
    {"cudaMemcpy3D", "this kind of 3D copy"},
    {"cudaMemPool cudaMemAccess cudaDevAttrMemoryPool", "this part of memory pools"},
    {"cudaIpc", "memory shared between processes"},
    {"cuuint CUresult CUdevice CUcontext CUmodule CUfunction CUstream CUDA_SUCCESS cuInit cuDevice "
     "cuCtx "
     "cuModule cuMem cuLaunch cuDriver cuGetError",
     "the driver API"},
    {"nvtx", "this part of NVTX"},
    {"multi_grid", "this part of cooperative groups"},
    {"__vabs __vadd __vavg __vcmp __vhadd __vmax __vmin __vneg __vsad __vset __vsub __viadd "
     "__vimax "
     "__vimin",
     "SIMD video intrinsics"},
    {"__cvta_", "this address conversion"},
    {"erfinv erfcinv erfcx normcdfinv cyl_bessel_i", "this special function"},
};

static const char *findFeature(const Feature *table, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        Strings prefixes = split(table[i].prefixes, " ");
        for (size_t j = 0; j < prefixes.count; j++)
            if (startsWith(text, prefixes.items[j]))
                return format("%s (%s)", table[i].feature, text);
    }
    return NULL;
}

const char *featureOfHeader(const char *header) {
    return findFeature(headers, COUNT_OF(headers), header);
}

const char *featureOfName(const char *name) {
    return findFeature(names, COUNT_OF(names), name);
}

void refuseExperimentalWmma(Tokens tokens) {
    for (const Token *token = tokens.first + 2; token + 1 < tokens.end; token++) {
        if (is(token, "experimental") && (is(token - 2, "wmma") || is(token + 2, "precision"))) {
            refuseAt(token->place, "WMMA's 4-bit and 1-bit types (wmma::experimental)");
            return;
        }
    }
}

// What an #include would call the system header at this path.
static const char *nameOfHeader(const char *path) {
    const char *folder = strstr(path, "/cccl/") ? "/cccl/" : "/include/";
    return strstr(path, folder) ? strstr(path, folder) + strlen(folder) : baseName(path);
}

bool refuseToolkitHeaders(Inclusions inclusions, const char *ownHeaders) {
    const Inclusion *asked = NULL; // The latest header that the user's own code asked for.
    for (size_t i = 0; i < inclusions.count; i++) {
        const Inclusion *inclusion = &inclusions.items[i];
        if (!inclusion->isFromSystem)
            asked = inclusion;
        if (!asked || !inclusion->isSystem)
            continue;
        const char *name = nameOfHeader(asked->file);
        if (isFile(format("%s/%s", ownHeaders, name)) || startsWith(asked->file, ownHeaders))
            continue;
        const char *feature = inclusion == asked ? featureOfHeader(name) : NULL;
        if (!feature && endsWith(inclusion->file, "/crt/host_defines.h"))
            feature = format("the toolkit's header %s", name);
        if (feature) {
            refuseAt(asked->from, feature);
            return true;
        }
    }
    return false;
}
