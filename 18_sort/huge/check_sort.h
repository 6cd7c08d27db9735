// Checks sorts of wordAt(sequence, i) on the device, for the huge test and the benchmark.
#pragma once

#include "../../common/device_check.h"

// A sum of scrambled keys ignores their order, and changes if one is lost, doubled or altered.
static __global__ void compareKeysInOrder(Tally *tallies, const unsigned *keys, size_t n,
                                          uint64_t sequence, unsigned long long *balance) {
    unsigned long long mine = 0;
    FOR_EACH_INDEX (i, n) {
        unsigned least = i > 0 ? keys[i - 1] : 0;
        tallyElement(tallies, i, keys[i] < least ? least : keys[i], keys[i], 0);
        mine += scramble(keys[i]) - scramble(wordAt(sequence, i));
    }
    atomicAdd(balance, mine);
}

static inline void checkSortedKeys(const char *what, const unsigned *d_keys, size_t n,
                                   uint64_t sequence) {
    unsigned long long balance, *d_balance;
    CHECK(cudaMalloc(&d_balance, sizeof balance));
    CHECK(cudaMemset(d_balance, 0, sizeof balance));
    Tally *d_tallies = startTallies(n);
    compareKeysInOrder<<<sweepBlocks(n), SWEEP_THREADS>>>(d_tallies, d_keys, n, sequence,
                                                          d_balance);
    checkTallies(what, d_tallies, n);
    CHECK(cudaMemcpy(&balance, d_balance, sizeof balance, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(d_balance));
    checkThat(balance == 0, "the sorted keys are those of the input");
}
