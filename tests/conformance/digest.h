// Many values as one line of output. When a line differs, CONFORMANCE_VALUES=1 prints them all.
#ifndef CONFORMANCE_DIGEST_H
#define CONFORMANCE_DIGEST_H

#include "conformance.h"

#include <vector>

template <class T> std::vector<T> download(const T *device, size_t count) {
    std::vector<T> host(count);
    MUST(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
}

// A 64-bit FNV-1a hash of the values' bits.
template <class T> void printDigest(const char *label, const std::vector<T> &values) {
    static const bool showsValues = getenv("CONFORMANCE_VALUES") != nullptr;
    unsigned long long hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < values.size(); i++) {
        unsigned long long bits = 0;
        memcpy(&bits, &values[i], sizeof(T));
        for (int byte = 0; byte < int(sizeof(T)); byte++)
            hash = (hash ^ (bits >> 8 * byte & 0xff)) * 0x100000001b3;
        if (showsValues)
            printf("%zu %llx\n", i, bits);
    }
    printf("%s: %016llx\n", label, hash);
}

#endif
