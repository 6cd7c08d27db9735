// Host code alone, in C++: sorts a vector of SIZE keys, and scans it.
#include "workload.h"

#include <algorithm>
#include <numeric>
#include <vector>

int main(int argc, char **argv) {
    int n = sizeFrom(argc, argv);
    std::vector<unsigned> keys(n);
    for (int i = 0; i < n; i++)
        keys[i] = scrambled(scrambled(i) >> 7);
    std::sort(keys.begin(), keys.end());
    std::partial_sum(keys.begin(), keys.end(), keys.begin());
    return printResult(keys.data(), keys.size());
}
