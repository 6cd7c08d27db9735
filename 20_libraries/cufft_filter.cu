// A low-pass filter with cuFFT: transform a signal into its frequencies, clear the high ones, and
// transform it back.
// Build: nvcc 20_libraries/cufft_filter.cu -o cufft_filter -lcufft
#include <cufft.h>

#include "../common/common.h"

enum { BLOCK = 256, TONES = 5 };

// The signal is a sum of tones, so the host reference needs no transform: it leaves out the high
// ones. A tone's frequency is its number of cycles in the whole signal.
static void addTones(float *signal, size_t n, size_t cutoff, size_t highestKept) {
    const size_t frequencies[TONES] = {0, cutoff / 3, cutoff, cutoff + 1, n / 2};
    for (size_t i = 0; i < n; i++) {
        double sum = 0;
        for (int t = 0; t < TONES; t++)
            if (frequencies[t] <= highestKept)
                sum += cos(2 * acos(-1.0) * (double)(frequencies[t] * i % n) / (double)n + t);
        signal[i] = (float)sum;
    }
}

// cuFFT does not scale: there and back multiplies a signal by n. So this also divides by n.
__global__ void lowPass(cufftComplex *spectrum, size_t bins, size_t cutoff, size_t n) {
    size_t k = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (k < bins) {
        float gain = k <= cutoff ? 1.0f / (float)n : 0;
        spectrum[k].x *= gain;
        spectrum[k].y *= gain;
    }
}

static void checkCufft(cufftResult result) {
    if (result != CUFFT_SUCCESS)
        exitWith(PRIMER_FAILED, "cuFFT failed with result %d", (int)result);
}

int main(int argc, char **argv) {
    Options opt =
        parseOptions(argc, argv, "Removes the high frequencies from a signal.", "--n 1M|4096");
    if (opt.n > INT_MAX)
        exitWith(PRIMER_BAD_USAGE, "--n is too large: cufftPlan1d counts in int.");
    useDevice(opt.device);
    size_t n = opt.n, bytes = n * sizeof(float), cutoff = n / 8;
    size_t bins = n / 2 + 1; // A real signal's other frequencies mirror these, and are not stored.
    requireMemory(2 * bytes, 16 * bytes); // The plans take scratch memory.

    float *h_signal = (float *)hostMalloc(bytes), *h_expected = (float *)hostMalloc(bytes);
    addTones(h_signal, n, cutoff, n / 2);
    addTones(h_expected, n, cutoff, cutoff);

    float *d_signal;
    cufftComplex *d_spectrum;
    CHECK(cudaMalloc(&d_signal, bytes));
    CHECK(cudaMalloc(&d_spectrum, bins * sizeof(cufftComplex)));
    CHECK(cudaMemcpy(d_signal, h_signal, bytes, cudaMemcpyHostToDevice));

    cufftHandle forward, back; // A plan is slow to make, and serves any number of signals.
    checkCufft(cufftPlan1d(&forward, (int)n, CUFFT_R2C, 1));
    checkCufft(cufftPlan1d(&back, (int)n, CUFFT_C2R, 1));

    checkCufft(cufftExecR2C(forward, d_signal, d_spectrum));
    lowPass<<<requireGrid((bins + BLOCK - 1) / BLOCK), BLOCK>>>(d_spectrum, bins, cutoff, n);
    CHECK(cudaGetLastError());
    checkCufft(cufftExecC2R(back, d_spectrum, d_signal));

    CHECK(cudaMemcpy(h_signal, d_signal, bytes, cudaMemcpyDeviceToHost));
    checkFloats("filtered signal", h_expected, h_signal, n, 0, 1e-4);
    printf("%zu samples have %zu frequencies. Kept 0 to %zu.\n", n, bins, cutoff);

    checkCufft(cufftDestroy(forward));
    checkCufft(cufftDestroy(back));
    CHECK(cudaFree(d_signal));
    CHECK(cudaFree(d_spectrum));
    free(h_signal);
    free(h_expected);
    return reportVerified();
}
