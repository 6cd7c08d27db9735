// Make it efficient: the values are right, but every read of the tile has 8-way bank conflicts.
//
// turnTiles() transposes tiles of 32 x 8 chunks of 16 bytes, in device memory. It reads a tile as
// ldmatrix does: the same chunk of neighbouring rows. Change only where a chunk is kept, and add no
// padding, which wgmma and TMA could not follow. The checker counts any as paddingBytes.

enum { ROWS = 32, CHUNKS = 8 };

__device__ unsigned placeOf(unsigned row, unsigned chunk) {
    // BEGIN ANSWER
    return row * CHUNKS + (chunk ^ row % 8);
    // END ANSWER
}

__global__ void turnKernel(const uint4 *x, uint4 *out) {
    __shared__ uint4 tile[ROWS * CHUNKS];
    unsigned t = threadIdx.x, i = blockIdx.x * ROWS * CHUNKS + t;
    tile[placeOf(t / CHUNKS, t % CHUNKS)] = x[i];
    __syncthreads();
    out[i] = tile[placeOf(t % ROWS, t / ROWS)];
}

void turnTiles(const uint4 *x, uint4 *out, int tiles) {
    turnKernel<<<tiles, ROWS * CHUNKS>>>(x, out);
}
