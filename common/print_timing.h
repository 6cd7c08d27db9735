// One line for each measurement. The emulator's lines show its model's counts and never a time.
#pragma once

#include "gpu_timer.h"

// Prints a count only if the kernels did any of that.
static inline void printCount(const char *key, double count, const char *one, const char *many) {
    jsonNumber(key, count);
    if (count > 0)
        printf(", %.0f %s", count, count == 1 ? one : many);
}

static inline void printModel(const ModelCounts *model) {
    if (!hasModelCounts()) {
        printf("model: not counted under --fast");
        return;
    }
    printf("model: %.0f launch%s", model->launches, model->launches == 1 ? "" : "es");
    jsonNumber("launches", model->launches);
    printCount("global_requests", model->globalRequests, "request", "requests");
    jsonNumber("global_sectors", model->globalSectors);
    if (model->globalRequests > 0)
        printf(" of %.1f sectors", model->globalSectors / model->globalRequests);
    jsonNumber("shared_requests", model->sharedRequests);
    jsonNumber("bank_conflicts", model->bankConflicts);
    if (model->sharedRequests > 0)
        printf(", %.0f bank conflicts", model->bankConflicts);
    printCount("divergent_branches", model->divergentBranches, "divergent branch",
               "divergent branches");
    printCount("atomics", model->atomics, "atomic", "atomics");
    jsonNumber("shared_atomics", model->sharedAtomics);
    jsonNumber("atomic_conflicts", model->atomicConflicts);
    if (model->sharedAtomics > 0)
        printf(" (%.0f global; the shared ones have %.0f conflicts)",
               model->atomics - model->sharedAtomics, model->atomicConflicts);
    printCount("pages_on_demand", model->pagesOnDemand, "page on demand", "pages on demand");
    printCount("pages_prefetched", model->pagesPrefetched, "page prefetched", "pages prefetched");
    jsonNumber("cost", model->cost);
    jsonText("bound", model->bound);
    const char *asked = getenv("CUEMU_COUNTERS"); // `./primer run --counters` sets it.
    if (asked && strcmp(asked, "1") == 0)
        printf("; cost %.0f, bound by %s", model->cost, model->bound);
}

static inline void printLabel(const char *label) {
    printf("  %-34s ", label);
    jsonRecord(label);
}

// Starts the line, and returns whether there is a time from which to work out a rate.
static inline bool printMedian(const char *label, const Timer *timer) {
    printLabel(label);
    if (onEmulator()) {
        printModel(&timer->model);
        return false;
    }
    printf("%10.4f ms  spread %4.1f%%", timer->medianMs, 100 * timer->spread);
    jsonNumber("median_ms", timer->medianMs);
    jsonNumber("spread", timer->spread);
    return true;
}

static inline double printRate(const Timer *timer, size_t bytes) {
    double rate = (double)bytes / timer->medianMs / 1e6;
    printf(" %8.1f GB/s", rate);
    jsonNumber("gb_per_s", rate);
    return rate;
}

// `bytes` is what one run must read plus write in device memory. With 0, only the time is shown.
static inline void printTiming(const char *label, const Timer *timer, size_t bytes) {
    if (printMedian(label, timer) && bytes > 0) {
        double share = printRate(timer, bytes) / peakBandwidth();
        // Such a run ends before its writes reach memory, and is mostly start-up anyway.
        bool fitsInCache = bytes <= (size_t)deviceAttribute(cudaDevAttrL2CacheSize);
        if (isfinite(share)) // Some integrated GPUs report no memory clock.
            printf(" %3.0f%% of peak", 100 * share);
        printf("%s", fitsInCache ? " (fits in L2 cache)" : "");
        jsonNumber("share_of_peak", share);
        jsonFlag("fits_in_cache", fitsInCache);
    }
    printf("\n");
}

// For copies between host and device, where the card's memory is not the limit.
static inline void printTransfer(const char *label, const Timer *timer, size_t bytes) {
    if (printMedian(label, timer))
        printRate(timer, bytes);
    printf("\n");
}

// For kernels that arithmetic limits. `operations` counts a multiply-add as two.
static inline void printFlops(const char *label, const Timer *timer, double operations) {
    if (printMedian(label, timer)) {
        printf(" %8.2f TFLOP/s", operations / timer->medianMs / 1e9);
        jsonNumber("tflop_per_s", operations / timer->medianMs / 1e9);
    }
    printf("\n");
}

// For a span that the program measured itself, as with cpuSecond.
static inline void printSeconds(const char *label, double seconds) {
    printLabel(label);
    if (onEmulator()) {
        printf("not timed on the emulator\n");
        return;
    }
    printf("%10.4f ms\n", seconds * 1e3);
    jsonNumber("ms", seconds * 1e3);
}
