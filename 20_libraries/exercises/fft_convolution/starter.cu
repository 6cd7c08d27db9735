// Convolve two long signals with cuFFT. All three arrays are in device memory.
//
// out[i] is the sum over all j of a[j] * b[(i - j + n) % n]. Written so, that takes n * n steps.
// But the spectrum of `out` is the product of the other two spectra.

#include <cufft.h>

__global__ void multiply(cufftComplex *p, const cufftComplex *q, int bins, int n) {
    // TODO: one bin of the product, into p.
}

void convolve(float *a, float *b, float *out, int n) {
    int bins = n / 2 + 1;
    cufftComplex *p, *q;
    cudaMalloc(&p, bins * sizeof(cufftComplex));
    cudaMalloc(&q, bins * sizeof(cufftComplex));
    cufftHandle forward, back;
    cufftPlan1d(&forward, n, CUFFT_R2C, 1);
    cufftPlan1d(&back, n, CUFFT_C2R, 1);

    // TODO: three transforms and a launch.

    cufftDestroy(forward);
    cufftDestroy(back);
    cudaFree(p);
    cudaFree(q);
}
