// Host code alone: the SIZE x SIZE matrix product that a student checks a kernel against.
#include "matrices.h"

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv);
    float *a = matrixOf(n, 5), *b = matrixOf(n, 3), *c = hostArray<float>(n * n);
    for (int y = 0; y < n; y++) {
        for (int x = 0; x < n; x++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[y * n + k] * b[k * n + x];
            c[y * n + x] = sum;
        }
    }
    return printResult(c, n * n);
}
