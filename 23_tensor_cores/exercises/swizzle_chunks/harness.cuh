// Reports the shared memory that the kernel has beyond its tile of 32 x 8 chunks.
#include PRIMER_ANSWER

void primerTurn(const uint4 *x, uint4 *out, int tiles, int *paddingBytes) {
    turnTiles(x, out, tiles);
    cudaFuncAttributes kernel = {};
    cudaFuncGetAttributes(&kernel, turnKernel);
    int beyond = (int)kernel.sharedSizeBytes - 32 * 8 * (int)sizeof(uint4);
    *paddingBytes = beyond > 0 ? beyond : 0;
    cudaDeviceSynchronize();
}
