// A test program holds many cases, and runs the one that its argument names.
//
// A comment `// CASE: SEVERITY KIND /REGEX/` marks a line that the emulator must report in that
// case, with a message that matches. It must report nothing else. `// CASE: exits N` gives the exit
// code where it is not 1 after an error and 0 otherwise.
#ifndef EMULATOR_CHECKS_CASES_H
#define EMULATOR_CHECKS_CASES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Case {
    const char *name;
    void (*run)();
    const Case *next;
    static const Case *&first() {
        static const Case *head;
        return head;
    }
    Case(const char *caseName, void (*function)()) noexcept
        : name(caseName), run(function), next(first()) {
        first() = this;
    }
};

#define CASE(name)                                                                                 \
    static void name##Case();                                                                      \
    static const Case name##Entry(#name, name##Case);                                              \
    static void name##Case()

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "line %d: %s does not hold\n", __LINE__, #condition);                  \
            exit(3);                                                                               \
        }                                                                                          \
    } while (0)

// These let a case skip the usual allocation and tidying up.
template <typename T> T *blank(size_t count) {
    T *buffer;
    REQUIRE(cudaMalloc(&buffer, count * sizeof(T)) == cudaSuccess);
    return buffer;
}

template <typename T> T *zeros(size_t count) {
    T *buffer = blank<T>(count);
    REQUIRE(cudaMemset(buffer, 0, count * sizeof(T)) == cudaSuccess);
    return buffer;
}

template <typename T> T fetch(const T *element) {
    T value;
    REQUIRE(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
}

// Call this before allocating any. The tests also tell a managed case by it.
inline void needManagedMemory() {
    const char *forbidden = getenv("PRIMER_NO_MANAGED");
    if (forbidden && *forbidden && strcmp(forbidden, "0") != 0) {
        fprintf(stderr, "skipped: PRIMER_NO_MANAGED forbids managed memory\n");
        exit(77);
    }
}

inline cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream;
    REQUIRE(cudaStreamCreateWithFlags(&stream, flags) == cudaSuccess);
    return stream;
}

int main(int argc, char **argv) {
    for (const Case *entry = Case::first(); entry && argc == 2; entry = entry->next) {
        if (strcmp(entry->name, argv[1]) == 0) {
            entry->run();
            return cudaDeviceReset() != cudaSuccess;
        }
    }
    fprintf(stderr, "usage: %s CASE\n", argv[0]);
    return 2;
}

#endif
