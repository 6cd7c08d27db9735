// A power of two takes the radix-2 algorithm. Every other length becomes a convolution of such a
// size (Bluestein's algorithm), so two short routines do any length in n log n.
#include "libraries/fourier.h"

#include <math.h>

static Complex times(Complex a, Complex b) {
    return (Complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static Complex conjugate(Complex z) {
    return (Complex){z.re, -z.im};
}

// Exact at each quarter turn, so that simple inputs give exact zeros, as they do on a GPU.
static Complex rootOfUnity(uint64_t k, uint64_t n, int sign) {
    double angle = M_PI_2 * (double)(4 * k % n) / (double)n;
    Complex z = {cos(angle), sin(angle)};
    for (uint64_t quarter = 0; quarter < 4 * k / n; quarter++)
        z = (Complex){-z.im, z.re};
    return sign < 0 ? conjugate(z) : z;
}

static void transformPowerOfTwo(const Fourier *fourier, Complex *x) {
    size_t n = fourier->padded;
    for (size_t i = 1, reversed = 0; i < n; i++) {
        reversed ^= n - (n >> (__builtin_ctzl(i) + 1));
        if (i < reversed) {
            Complex kept = x[i];
            x[i] = x[reversed];
            x[reversed] = kept;
        }
    }
    for (size_t half = 1, step = n / 2; half < n; half *= 2, step /= 2) {
        for (Complex *low = x; low < x + n; low += 2 * half) {
            for (size_t k = 0; k < half; k++) {
                Complex a = low[k], b = times(low[half + k], fourier->roots[k * step]);
                low[k] = (Complex){a.re + b.re, a.im + b.im};
                low[half + k] = (Complex){a.re - b.re, a.im - b.im};
            }
        }
    }
}

Fourier emuPrepareFourier(size_t length, int sign) {
    bool isPowerOfTwo = !(length & (length - 1));
    Fourier fourier = {.length = length, .padded = 1, .sign = sign};
    while (fourier.padded < (isPowerOfTwo ? length : 2 * length - 1))
        fourier.padded *= 2;
    size_t n = fourier.padded;
    fourier.line = emuAllocate(n * sizeof(Complex));
    fourier.roots = emuAllocate((n / 2 + 1) * sizeof(Complex));
    for (size_t k = 0; k < n / 2; k++)
        fourier.roots[k] = rootOfUnity(k, n, sign);
    if (isPowerOfTwo)
        return fourier;

    fourier.chirp = emuAllocate(length * sizeof(Complex));
    fourier.filter = emuAllocate(n * sizeof(Complex));
    for (size_t k = 0; k < length; k++) {
        Complex z = fourier.chirp[k] = rootOfUnity(k * k % (2 * length), 2 * length, sign);
        fourier.filter[k] = fourier.filter[(n - k) % n] =
            (Complex){z.re / (double)n, -z.im / (double)n};
    }
    transformPowerOfTwo(&fourier, fourier.filter);
    return fourier;
}

void emuTransformLine(const Fourier *fourier) {
    Complex *x = fourier->line;
    if (!fourier->chirp) {
        transformPowerOfTwo(fourier, x);
        return;
    }
    for (size_t k = 0; k < fourier->padded; k++)
        x[k] = k < fourier->length ? times(x[k], fourier->chirp[k]) : (Complex){0, 0};
    transformPowerOfTwo(fourier, x);
    // Conjugating before and after a transform reverses its direction.
    for (size_t k = 0; k < fourier->padded; k++)
        x[k] = conjugate(times(x[k], fourier->filter[k]));
    transformPowerOfTwo(fourier, x);
    for (size_t k = 0; k < fourier->length; k++)
        x[k] = times(conjugate(x[k]), fourier->chirp[k]);
}

void emuFreeFourier(Fourier *fourier) {
    free(fourier->line);
    free(fourier->roots);
    free(fourier->chirp);
    free(fourier->filter);
}
