// Chapter 17's convolution through cuDNN, the library under PyTorch's, beside our own kernel.
// Build: nvcc 20_libraries/cudnn_convolution.cu -o cudnn_convolution -lcudnn
#include <cudnn.h>

#include "../common/common.h"

// Chapter 17's host reference and fastest kernel. The namespace keeps its main out of the way.
namespace chapter17 {
#include "../17_convolution/conv_tuned.cu"
}
using namespace chapter17;

static void checkCudnn(cudnnStatus_t status) {
    if (status != CUDNN_STATUS_SUCCESS)
        exitWith(PRIMER_FAILED, "cuDNN failed: %s", cudnnGetErrorString(status));
}

static Timer timeCudnn(const float *d_in, const float *d_weights, float *d_out, int nx, int ny,
                       int radius, int repeat) {
    cudnnHandle_t handle;
    cudnnTensorDescriptor_t picture;
    cudnnFilterDescriptor_t weights;
    cudnnConvolutionDescriptor_t convolution;
    checkCudnn(cudnnCreate(&handle));
    checkCudnn(cudnnCreateTensorDescriptor(&picture));
    checkCudnn(cudnnCreateFilterDescriptor(&weights));
    checkCudnn(cudnnCreateConvolutionDescriptor(&convolution));

    // NCHW: pictures, channels, height and width. There is one picture, with one channel.
    int side = 2 * radius + 1;
    checkCudnn(
        cudnnSetTensor4dDescriptor(picture, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, ny, nx));
    checkCudnn(
        cudnnSetFilter4dDescriptor(weights, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, side, side));
    // Zeros all round, and steps of 1. CUDNN_CONVOLUTION would mirror the filter.
    checkCudnn(cudnnSetConvolution2dDescriptor(convolution, radius, radius, 1, 1, 1, 1,
                                               CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
    // Without this, tensor cores may round the inputs to 11 significant bits, a format called TF32.
    checkCudnn(cudnnSetConvolutionMathType(convolution, CUDNN_FMA_MATH));

    // cuDNN has several algorithms, and ranks them for this shape.
    cudnnConvolutionFwdAlgoPerf_t best;
    int found;
    checkCudnn(cudnnGetConvolutionForwardAlgorithm_v7(handle, picture, weights, convolution,
                                                      picture, 1, &found, &best));
    checkCudnn(found ? best.status : CUDNN_STATUS_NOT_SUPPORTED);
    size_t scratchBytes;
    checkCudnn(cudnnGetConvolutionForwardWorkspaceSize(handle, picture, weights, convolution,
                                                       picture, best.algo, &scratchBytes));
    requireMemory(0, scratchBytes);
    void *d_scratch;
    CHECK(cudaMalloc(&d_scratch, scratchBytes));

    const float one = 1, zero = 0;
    Timer timer = startTimer(repeat);
    while (timerRunning(&timer))
        checkCudnn(cudnnConvolutionForward(handle, &one, picture, d_in, weights, d_weights,
                                           convolution, best.algo, d_scratch, scratchBytes, &zero,
                                           picture, d_out));

    CHECK(cudaFree(d_scratch));
    checkCudnn(cudnnDestroyConvolutionDescriptor(convolution));
    checkCudnn(cudnnDestroyFilterDescriptor(weights));
    checkCudnn(cudnnDestroyTensorDescriptor(picture));
    checkCudnn(cudnnDestroy(handle));
    return timer;
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Convolves a picture with cuDNN and with chapter 17's kernel.",
                     "--nx 4096 --ny 2048 --radius 3 --seed 1 --repeat 11 --json");
    size_t nx = opt.nx, ny = opt.ny, bytes = nx * ny * sizeof(float);
    if (opt.radius > MOST_RADIUS)
        exitWith(PRIMER_BAD_USAGE, "--radius %d is too large: it can be at most %d.", opt.radius,
                 MOST_RADIUS);
    if (nx * ny > INT_MAX)
        exitWith(PRIMER_BAD_USAGE, "this picture is too large: cuDNN counts its pixels in int.");
    useDevice(opt.device);
    size_t count = (size_t)(2 * opt.radius + 1) * (2 * opt.radius + 1);
    requireMemory(2 * bytes, 2 * bytes);

    float h_weights[MOST_WEIGHTS];
    float *h_data = (float *)hostMalloc(bytes); // first the input, later the device's results
    float *h_expected = (float *)hostMalloc(bytes);
    fillFloats(h_weights, count, opt.seed);
    fillFloats(h_data, nx * ny, opt.seed);
    convolveOnHost(h_data, h_weights, h_expected, nx, ny, opt.radius);

    float *d_in, *d_out, *d_weights;
    CHECK(cudaMalloc(&d_in, bytes));
    CHECK(cudaMalloc(&d_out, bytes));
    CHECK(cudaMalloc(&d_weights, count * sizeof(float)));
    CHECK(cudaMemcpy(d_in, h_data, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(d_weights, h_weights, count * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(filter, h_weights, count * sizeof(float)));

    poisonDevice(d_out, bytes);
    Timer timer = timeCudnn(d_in, d_weights, d_out, (int)nx, (int)ny, opt.radius, opt.repeat);
    CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
    // Some of cuDNN's algorithms go through a transform, and round more than a plain sum.
    checkFloats("cuDNN", h_expected, h_data, nx * ny, 1e-4, 1e-4);
    printTiming("cuDNN", &timer, 2 * bytes);

    poisonDevice(d_out, bytes);
    timer = startTimer(opt.repeat);
    while (timerRunning(&timer))
        launchTuned(d_in, d_out, nx, ny, opt.radius, widestLoad(nx));
    CHECK(cudaMemcpy(h_data, d_out, bytes, cudaMemcpyDeviceToHost));
    checkFloats("chapter 17", h_expected, h_data, nx * ny, (double)(count + 1) * 6e-8, 0);
    printTiming("chapter 17", &timer, 2 * bytes);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_weights));
    free(h_data);
    free(h_expected);
    return reportVerified();
}
