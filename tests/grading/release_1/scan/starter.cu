// Write the inclusive prefix sum of x to out. Both are in device memory.
#define B 256
// TODO: your kernels.
void scan(const int *x, int *out, size_t n) {
    // TODO: launch them.
}
