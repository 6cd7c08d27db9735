// The discrete Fourier transform of one line of any length, in double, not normalised.
#ifndef CUEMU_LIBRARIES_FOURIER_H
#define CUEMU_LIBRARIES_FOURIER_H

#include "support/base.h"

typedef struct {
    double re, im;
} Complex;

typedef struct {
    size_t length, padded; // `padded` is a power of two.
    int sign;              // Of the exponent: -1 forward, 1 inverse.
    Complex *line;         // The caller puts `length` values here, and finds the result here.
    Complex *roots, *chirp, *filter;
} Fourier;

Fourier emuPrepareFourier(size_t length, int sign);
void emuTransformLine(const Fourier *fourier);
void emuFreeFourier(Fourier *fourier);

#endif
