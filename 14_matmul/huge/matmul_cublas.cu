// A test: the lesson's call of cuBLAS, with a result that is checked on the device.
#include "device_product.h"

#define main lesson
#include "../matmul_cublas.cu"
#undef main

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Checks cuBLAS's product on the device.", "--m 33 --n 36 --k 2");
    useDevice(opt.device);
    DeviceProduct p = startProduct(opt.m, opt.n, opt.k, matmulOnHost);
    cublasHandle_t handle;
    checkCublas(cublasCreate(&handle), "cublasCreate");
    launchCublas(handle, p.a, p.b, p.c, p.m, p.n, p.k);
    checkDeviceProduct("cuBLAS", p);
    checkCublas(cublasDestroy(handle), "cublasDestroy");
    freeProduct(p);
    return reportVerified();
}
