// matmul.cu and scan.cu in OpenCL, for PoCL: `pocl SIZE matmul` or `pocl SIZE scan`. It also prints
// the nanoseconds of the kernel alone, since starting OpenCL takes a good part of a short run.
#define CL_TARGET_OPENCL_VERSION 120
#include "matrices.h"

#include <CL/cl.h>

static const char *source = R"(
kernel void matmul(global float *c, int n, global const float *a, global const float *b) {
    local float tileA[16][16], tileB[16][16];
    int tx = get_local_id(0), ty = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += 16) {
        tileA[ty][tx] = a[y * n + t + tx];
        tileB[ty][tx] = b[(t + ty) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += tileA[ty][k] * tileB[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}

kernel void scan(global int *c, int n, global const int *a) {
    local int s[1024];
    int t = get_local_id(0), i = get_global_id(0);
    s[t] = i < n ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 1; d < 1024; d *= 2) {
        int v = t >= d ? s[t - d] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        s[t] += v;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        c[i] = s[t];
})";

#define MUST(call) require((call) == CL_SUCCESS, #call " failed")

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;

static cl_device_id findPocl() {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    cl_device_id device = NULL;
    for (cl_uint i = 0; i < count && i < 16; i++) {
        char name[256];
        MUST(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "Portable Computing Language") == 0)
            MUST(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    }
    require(device, "OpenCL has no PoCL device");
    return device;
}

// A step that fails returns NULL, which the next step refuses.
static void buildKernel(const char *name) {
    cl_device_id device = findPocl();
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    MUST(clBuildProgram(program, 1, &device, "", NULL, NULL));
    kernel = clCreateKernel(program, name, NULL);
    require(kernel, "usage: pocl SIZE matmul|scan");
}

static cl_mem passArray(cl_uint position, void *values, size_t bytes) {
    cl_mem array = clCreateBuffer(context, values ? CL_MEM_COPY_HOST_PTR : 0, bytes, values, NULL);
    MUST(clSetKernelArg(kernel, position, sizeof(cl_mem), &array));
    return array;
}

template <class T>
int runKernel(int n, size_t count, cl_uint dimensions, const size_t *grid, const size_t *block) {
    T *result = hostArray<T>(count);
    cl_mem output = passArray(0, NULL, count * sizeof(T));
    MUST(clSetKernelArg(kernel, 1, sizeof n, &n));
    cl_event run;
    MUST(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, grid, block, 0, NULL, &run));
    MUST(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, count * sizeof(T), result, 0, NULL, NULL));
    cl_ulong start, end;
    MUST(clGetEventProfilingInfo(run, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    MUST(clGetEventProfilingInfo(run, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    printf("kernel %llu\n", (unsigned long long)(end - start));
    return printResult(result, count);
}

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv, 16);
    size_t size = n;
    const char *name = argc > 2 ? argv[2] : "";
    buildKernel(name);
    if (strcmp(name, "matmul") == 0) {
        passArray(2, matrixOf(n, 5), size * size * sizeof(float));
        passArray(3, matrixOf(n, 3), size * size * sizeof(float));
        const size_t grid[] = {size, size}, block[] = {16, 16};
        return runKernel<float>(n, size * size, 2, grid, block);
    }
    int *a = hostArray<int>(size);
    for (int i = 0; i < n; i++)
        a[i] = i % 100;
    passArray(2, a, size * sizeof(int));
    const size_t block = 1024, grid = (size + block - 1) / block * block;
    return runKernel<int>(n, size, 1, &grid, &block);
}
