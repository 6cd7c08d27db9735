// Times the chapters' kernels beside the libraries: same buffers, same check, same timer.
// Each bench/NAME.cu is a shared library that host.py loads, so that PyTorch can join in too.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "../common/device_check.h"

// What host.py lends to a benchmark. Both functions return 0 on failure; otherwise `prepare`
// returns the number by which `run` knows that work.
struct Torch {
    int (*prepare)(const char *operation, void *const *pointers, const size_t *sizes);
    int (*run)(int work);
};

// Each benchmark defines this. `torch` is NULL where PyTorch is not installed.
void runCases(const Torch *torch);

extern "C" __attribute__((visibility("default"))) void benchMain(const Torch *torch, int device) {
    useDevice(device);
    runCases(torch);
    fflush(stdout);
}

// For libraries whose status is 0 on success, such as cuBLAS.
#define CHECK_STATUS(call) checkThat((call) == 0, #call " succeeds")

using Action = std::function<void()>;

// Work for PyTorch: `operation` names a function in torch_peers.py. Empty if PyTorch cannot do it.
inline Action torchAction(const Torch *torch, const char *operation, std::vector<void *> pointers,
                          std::vector<size_t> sizes) {
    int work = torch ? torch->prepare(operation, pointers.data(), sizes.data()) : 0;
    return work ? [=] { checkThat(torch->run(work), "PyTorch runs"); } : Action();
}

// Leaves out a size that this machine cannot hold, and says so.
inline bool fitsInMemory(const char *size, size_t hostBytes, size_t deviceBytes) {
    size_t flushBytes = 2 * (size_t)deviceAttribute(cudaDevAttrL2CacheSize);
    bool fits = hostBytes <= hostBytesAvailable() && deviceBytes + flushBytes <= deviceBytesFree();
    if (!fits)
        printf("skipped: size %s does not fit in memory\n", size);
    return fits;
}

enum { READ_THREADS = 512, READS_A_THREAD = 4 };

// Reads as fast as memory allows. The store all but never happens, but keeps the loads alive.
static __global__ void readPlainly(const uint4 *in, size_t n, unsigned *sink) {
    size_t first = (size_t)blockIdx.x * READ_THREADS * READS_A_THREAD + threadIdx.x;
    uint4 got[READS_A_THREAD];
    for (size_t k = 0; k < READS_A_THREAD; k++)
        got[k] = first + k * READ_THREADS < n ? in[first + k * READ_THREADS] : uint4{};
    unsigned mixed = 0;
    for (size_t k = 0; k < READS_A_THREAD; k++)
        mixed ^= got[k].x ^ got[k].y ^ got[k].z ^ got[k].w;
    if (mixed == 0x12345678)
        atomicAdd(sink, 1);
}

// One operation at one size.
class Case {
  public:
    // `bytes` and `operations` are the least that one run must move and compute.
    Case(std::string family, std::string size, double bytes, double operations)
        : family(std::move(family)), size(std::move(size)), bytes(bytes), operations(operations) {}

    // A rung of the lesson's ladder; the lesson's best kernel; and what that is compared with.
    void step(const char *name, Action run) {
        contenders.push_back({name, "step", std::move(run)});
    }
    void tuned(const char *name, Action run) {
        contenders.push_back({name, "tuned", std::move(run)});
    }
    void peer(const char *name, Action run) {
        contenders.push_back({name, "peer", std::move(run)});
    }
    // These two compute no result. With a bound, the tuned kernel's ratio is to the slowest bound,
    // not to the fastest peer. What is shown for scale enters no ratio.
    void bound(const char *name, Action run) {
        contenders.push_back({name, "bound", std::move(run)});
    }
    void scale(const char *name, Action run) {
        contenders.push_back({name, "scale", std::move(run)});
    }

    // A plain copy or read that moves this case's bytes, in a buffer of its own. A tuned kernel
    // within 3% of its time has met every target.
    void plainCopy() {
        size_t half = (size_t)bytes / 1024 * 512; // An odd length could slow the copy down.
        if (char *buffer = plainBuffer(2 * half)) {
            Action copy = [=] {
                CHECK(cudaMemcpyAsync(buffer + half, buffer, half, cudaMemcpyDeviceToDevice));
            };
            contenders.push_back({"a plain copy", "plain", copy});
        }
    }
    void plainRead() {
        size_t n = (size_t)bytes / sizeof(uint4);
        unsigned blocks = requireGrid(n / (READ_THREADS * READS_A_THREAD) + 1);
        if (uint4 *buffer = (uint4 *)plainBuffer((n + 1) * sizeof(uint4))) {
            Action read = [=] { readPlainly<<<blocks, READ_THREADS>>>(buffer, n, &buffer[n].x); };
            contenders.push_back({"a plain read", "plain", read});
        }
    }

    // Shows rates in billions of these a second, as in countItems(n, "keys"), and not in GB/s.
    void countItems(double count, const char *plural) {
        items = count;
        itemName = plural;
    }

    // Adds PyTorch as a peer, where it is installed.
    void torchPeer(const Torch *torch, const char *operation, std::vector<void *> pointers,
                   std::vector<size_t> sizes, const char *name = "PyTorch") {
        if (!torch)
            return;
        Action work = torchAction(torch, operation, std::move(pointers), std::move(sizes));
        checkThat((bool)work, "PyTorch is ready");
        peer(name, work);
    }

    double target = 0;      // the ratio to reach, or 0 for none
    double targetShare = 0; // the share of the card's peak bandwidth to reach, or 0 for none
    double targetRate = 0;  // the items a second to reach, which are then not shown in billions

    // Verifies every contender on poisoned output, then times them in turns, so that a drift in
    // clock speed or temperature falls on all alike.
    void run(const Action &poison, const Action &verify) {
        for (Contender &contender : contenders) {
            poison();
            contender.run();
            CHECK(cudaGetLastError());
            CHECK(cudaDeviceSynchronize());
            if (contender.role == "step" || contender.role == "tuned" || contender.role == "peer")
                verify();
        }
        for (size_t round = 0; round < ROUNDS && !onEmulator(); round++)
            for (size_t i = 0; i < contenders.size(); i++)
                timeOneRound(contenders[(i + round) % contenders.size()]);
        report();
        for (void *buffer : buffers)
            CHECK(cudaFree(buffer));
    }

  private:
    struct Contender {
        std::string name, role;
        Action run;
        Timer pooled = {}; // the samples of all rounds
    };
    static constexpr int ROUNDS = 11, MOST_RUNS_A_ROUND = 45;
    static constexpr double ROUND_MS = 6, ENOUGH_MS = 60, PLENTY_MS = 1000;
    static_assert(ROUNDS * MOST_RUNS_A_ROUND <= MAX_REPEAT, "the pooled samples must fit");

    char *plainBuffer(size_t length) {
        size_t words = length / sizeof(unsigned) + 1;
        if (!fitsInMemory((size + ", moved plainly,").c_str(), 0, words * sizeof(unsigned)))
            return nullptr;
        unsigned *buffer;
        CHECK(cudaMalloc(&buffer, words * sizeof(unsigned)));
        fillDeviceWords(buffer, words, 1, ~0u);
        buffers.push_back(buffer);
        return (char *)buffer;
    }

    static void timeOneRound(Contender &contender) {
        Timer &pooled = contender.pooled;
        double spentMs = pooled.repeat * pooled.medianMs;
        if (contender.role == "step" ? spentMs > ENOUGH_MS : spentMs > PLENTY_MS)
            return;
        // Short kernels scatter by more than the contenders differ, so they get the most runs.
        int runs = pooled.repeat == 0 ? 1 : (int)(ROUND_MS / pooled.medianMs);
        Timer timer = startTimer(std::clamp(runs, 1, MOST_RUNS_A_ROUND));
        while (timerRunning(&timer))
            contender.run();
        std::copy_n(timer.samplesMs, timer.repeat, pooled.samplesMs + pooled.repeat);
        pooled.repeat += timer.repeat;
        summariseSamples(&pooled);
    }

    // One line of JSON for each contender; host.py's caller turns them into tables.
    void report() const {
        for (const Contender &contender : contenders)
            printf("{\"family\": \"%s\", \"size\": \"%s\", \"bytes\": %.0f, \"operations\": %.0f, "
                   "\"target\": %g, \"target_share\": %g, \"peak_gb_per_s\": %.1f, "
                   "\"name\": \"%s\", \"role\": \"%s\", \"median_ms\": %.6f, \"spread\": %.4f, "
                   "\"runs\": %d, \"items\": %.0f, \"item_name\": \"%s\", "
                   "\"target_rate\": %g}\n",
                   family.c_str(), size.c_str(), bytes, operations, target, targetShare,
                   peakBandwidth(), contender.name.c_str(), contender.role.c_str(),
                   contender.pooled.medianMs, contender.pooled.spread, contender.pooled.repeat,
                   items, itemName.c_str(), targetRate);
        fflush(stdout);
    }

    std::string family, size, itemName;
    double bytes, operations, items = 0;
    std::vector<Contender> contenders;
    std::vector<void *> buffers;
};

// For results that must equal the reference bit for bit. `h_scratch` holds n floats.
inline void checkOnDevice(const char *what, const float *h_expected, const float *d_got,
                          float *h_scratch, size_t n) {
    CHECK(cudaMemcpy(h_scratch, d_got, n * sizeof(float), cudaMemcpyDeviceToHost));
    if (memcmp(h_expected, h_scratch, n * sizeof(float)) != 0)
        checkFloats(what, h_expected, h_scratch, n, 0, 0);
}
