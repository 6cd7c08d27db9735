// Gives each key of a tile its place: by digit, and among equal digits in the order of the input.
//
// A warp has one stretch of the tile, in rows of 32 keys, and a counter of its own for each digit.
// The counters first hold the warp's histogram, and then the next free place for each digit.
#pragma once

#include "../16_scan/block_scan.h"

// A digit is a byte. Besides moving keys, thread d looks after digit d.
enum { DIGITS = 256, THREADS = DIGITS, WARPS = THREADS / WARP, KEYS = 32, TILE = THREADS * KEYS };

typedef unsigned Counters[WARPS][DIGITS];

// Byte number `pass`, from the lowest: (key >> 8 * pass) & 0xff, in one instruction.
__device__ inline unsigned digitOf(unsigned key, int pass) {
    return __byte_perm(key, 0, 0x4440 + pass);
}

__device__ inline int tileLength(size_t tile, size_t n) {
    return n - tile * TILE < TILE ? (int)(n - tile * TILE) : (int)TILE;
}

// Where in the tile this thread's key number k is.
__device__ inline int indexOfKey(int k) {
    return (int)(threadIdx.x / WARP * KEYS * WARP + threadIdx.x % WARP) + k * WARP;
}

// A short tile is filled up with the largest key, which takes the places after all the real ones.
__device__ inline void loadTile(const unsigned *in, size_t tile, size_t n, unsigned keys[KEYS]) {
    const unsigned *mine = in + tile * TILE + indexOfKey(0);
    int left = tileLength(tile, n) - indexOfKey(0);
    for (int k = 0; k < KEYS; k++)
        keys[k] = k * WARP < left ? mine[k * WARP] : 0xffffffffu;
}

// Chapter 15's private counters. Thread d gets the number of keys in the tile with digit d.
__device__ inline unsigned countDigits(const unsigned keys[KEYS], int pass, Counters counters) {
    unsigned *mine = counters[threadIdx.x / WARP];
    for (int k = 0; k < DIGITS / WARP; k++)
        mine[k * WARP + threadIdx.x % WARP] = 0;
    __syncwarp();
    // Given digitOf here too, nvcc would keep all 32 digits for later, and run out of registers.
    for (int k = 0; k < KEYS; k++)
        atomicAdd(&mine[keys[k] >> 8 * pass & 0xff], 1);
    __syncthreads();

    unsigned count = 0;
    for (int warp = 0; warp < WARPS; warp++)
        count += counters[warp][threadIdx.x];
    return count;
}

// Thread d brings the first place for digit d. Warp 0's keys go there, then warp 1's, and so on.
__device__ inline void turnCountsIntoPlaces(Counters counters, unsigned place) {
    for (int warp = 0; warp < WARPS; warp++) {
        unsigned count = counters[warp][threadIdx.x];
        counters[warp][threadIdx.x] = place;
        place += count;
    }
    __syncthreads();
}

// A bit for each lane that has this digit. __match_any_sync does the same, but it is slow when
// the lanes have many different values.
__device__ inline unsigned lanesWith(unsigned digit) {
    unsigned lanes = ALL_LANES;
    for (int bit = 0; bit < 8; bit++) {
        bool isZero = (digit & 1 << bit) == 0;
        unsigned zeros = __ballot_sync(ALL_LANES, isZero);
        lanes &= isZero ? zeros : ~zeros;
    }
    return lanes;
}

// A whole warp calls this for each row in turn. If each lane made its own atomicAdd, equal digits
// would get their places in no certain order. So one lane takes them all, and they go by lane.
__device__ inline unsigned takePlace(unsigned digit, Counters counters) {
    unsigned lane = threadIdx.x % WARP, peers = lanesWith(digit);
    unsigned peersBefore = __popc(peers & ((1u << lane) - 1)), lastPeer = 31 - __clz(peers);
    unsigned first = 0;
    if (lane == lastPeer)
        first = atomicAdd(&counters[threadIdx.x / WARP][digit], peersBefore + 1);
    return __shfl_sync(ALL_LANES, first, lastPeer) + peersBefore;
}
