// A picture in memory: rows from the top, and a byte for each channel of each pixel.
#pragma once

#include "../common/common.h"

typedef struct {
    int nx, ny;
    int channels; // 1 for grey; 3 for red, green and blue
    unsigned char *bytes;
} Picture;

__host__ __device__ inline size_t bytesOf(Picture picture) {
    return (size_t)picture.nx * picture.ny * picture.channels;
}

__host__ __device__ inline unsigned char *pixelOf(Picture picture, int x, int y) {
    return &picture.bytes[((size_t)y * picture.nx + x) * picture.channels];
}

static inline Picture newPicture(int nx, int ny, int channels) {
    Picture picture = {nx, ny, channels, NULL};
    picture.bytes = (unsigned char *)hostMalloc(bytesOf(picture));
    return picture;
}

// A byte may be off by 1, because a sum very near 0.5 can round either way.
static inline void checkPicture(const char *what, const unsigned char *expected, Picture got) {
    Mismatches wrong = {};
    for (size_t i = 0; i < bytesOf(got); i++)
        if (abs(expected[i] - got.bytes[i]) > 1)
            addMismatch(&wrong, i, expected[i], got.bytes[i], 3, false);
    finishCheck(&wrong, what, bytesOf(got));
}
