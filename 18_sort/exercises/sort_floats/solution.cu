// Write the two ideas of a radix sort of floats: a key that rises with the number, and the split.
//
// sortFloats() sorts x[n], which is in device memory, with one block: n is at most 256. A float's
// top bit is its sign, and the other 31 bits, read as a whole number, rise with its magnitude.

enum { BLOCK = 256 };

// If a < b, then keyOf(a) < keyOf(b).
__device__ unsigned keyOf(float value) {
    unsigned bits = __float_as_uint(value);
    // BEGIN ANSWER
    return bits >> 31 ? ~bits : bits | 0x80000000u;
    // END ANSWER
}

__global__ void sortKernel(float *x, int n) {
    __shared__ float values[BLOCK];
    __shared__ unsigned votes[BLOCK / 32];
    int i = threadIdx.x;
    float value = i < n ? x[i] : INFINITY; // Spare threads bring what sorts last.
    for (int bit = 0; bit < 32; bit++) {
        bool isOne = keyOf(value) >> bit & 1;
        unsigned vote = __ballot_sync(0xffffffffu, isOne);
        if (i % 32 == 0)
            votes[i / 32] = vote;
        int ones = __syncthreads_count(isOne), onesBefore = __popc(vote & ((1u << i % 32) - 1));
        for (int warp = 0; warp < i / 32; warp++)
            onesBefore += __popc(votes[warp]);

        // BEGIN ANSWER
        values[isOne ? BLOCK - ones + onesBefore : i - onesBefore] = value;
        // END ANSWER
        __syncthreads();
        value = values[i];
    }
    if (i < n)
        x[i] = value;
}

void sortFloats(float *x, int n) {
    sortKernel<<<1, BLOCK>>>(x, n);
}
