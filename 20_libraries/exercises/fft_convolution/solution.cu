// Convolve two long signals with cuFFT. All three arrays are in device memory.
//
// out[i] is the sum over all j of a[j] * b[(i - j + n) % n]. Written so, that takes n * n steps.
// But the spectrum of `out` is the product of the other two spectra.

#include <cufft.h>

__global__ void multiply(cufftComplex *p, const cufftComplex *q, int bins, int n) {
    // BEGIN ANSWER
    size_t k = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (k < (size_t)bins) {
        cufftComplex product = cuCmulf(p[k], q[k]);
        p[k] = make_cuComplex(product.x / (float)n, product.y / (float)n);
    }
    // END ANSWER
}

void convolve(float *a, float *b, float *out, int n) {
    int bins = n / 2 + 1;
    cufftComplex *p, *q;
    cudaMalloc(&p, bins * sizeof(cufftComplex));
    cudaMalloc(&q, bins * sizeof(cufftComplex));
    cufftHandle forward, back;
    cufftPlan1d(&forward, n, CUFFT_R2C, 1);
    cufftPlan1d(&back, n, CUFFT_C2R, 1);

    // BEGIN ANSWER
    cufftExecR2C(forward, a, p);
    cufftExecR2C(forward, b, q);
    multiply<<<(bins + 255) / 256, 256>>>(p, q, bins, n);
    cufftExecC2R(back, p, out);
    // END ANSWER

    cufftDestroy(forward);
    cufftDestroy(back);
    cudaFree(p);
    cudaFree(q);
}
