// Cuts a job into parts, one for each GPU. A machine with one GPU gets three parts that share it,
// so the same cuts, copies and events still run there.
#pragma once

#include "../common/common.h"

enum { MOST_PARTS = 16, THREADS = 256 };

// Every part gets at least one of the n items.
static inline int countParts(size_t n) {
    size_t parts = countDevices() > 1 ? countDevices() : 3;
    parts = parts < MOST_PARTS ? parts : (size_t)MOST_PARTS;
    return (int)(parts < n ? parts : n);
}

static inline int deviceOf(int part) {
    return part % countDevices();
}

// A part has the items from its own start up to the next part's. Their sizes differ by at most one.
static inline size_t startOf(int part, int parts, size_t n) {
    return n * part / parts;
}

static inline unsigned blocksFor(size_t n) {
    return requireGrid((n + THREADS - 1) / THREADS);
}

// Peer copies work without this, but then they pass through host memory.
static inline void enablePeerAccess(void) {
    for (int device = 0; device < countDevices(); device++)
        for (int peer = 0; peer < countDevices(); peer++) {
            int possible = 0;
            if (peer != device)
                CHECK(cudaDeviceCanAccessPeer(&possible, device, peer));
            if (!possible)
                continue;
            CHECK(cudaSetDevice(device));
            cudaError_t error = cudaDeviceEnablePeerAccess(peer, 0);
            if (error == cudaErrorPeerAccessAlreadyEnabled)
                cudaGetLastError(); // Harmless, but the next check must not find it.
            else
                CHECK(error);
        }
}
