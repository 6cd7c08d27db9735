// The checks only say what is wrong. The host and a kernel each have their own way to report it.
#include "api/launch_limits.h"

#include "model/device.h"

#include <limits.h>

#define REFUSAL(error, hint, ...) ((Refusal){error, hint, emuPhrase(__VA_ARGS__)})
#define ALLOW_IF(condition, ...)                                                                   \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return REFUSAL(cudaErrorInvalidValue, NULL, __VA_ARGS__);                              \
    } while (0)

static const char *sizeText(cuemuDim size) {
    if (size.z != 1)
        return emuPhrase("%u x %u x %u", size.x, size.y, size.z);
    return size.y != 1 ? emuPhrase("%u x %u", size.x, size.y) : emuPhrase("%u", size.x);
}

static Refusal checkShape(const Launch *launch) {
    cuemuDim grid = launch->grid, block = launch->block;
    if (!grid.x || !grid.y || !grid.z || !block.x || !block.y || !block.z)
        return REFUSAL(cudaErrorInvalidValue,
                       "integer division rounds down: use (n + block - 1) / block blocks.",
                       "a grid of %s blocks of %s threads is empty", sizeText(grid),
                       sizeText(block));
    int limit = emuThreadLimit(launch->kernel);
    if (MAX(block.x, MAX(block.y, block.z)) > MAX_BLOCK_THREADS ||
        volumeOf(block) > (uint64_t)limit)
        return REFUSAL(
            cudaErrorInvalidValue,
            "the order is <<<blocks, threads per block>>>. Use more blocks of fewer threads.",
            "a block of %s threads is over the limit of %d%s", sizeText(block), limit,
            limit < MAX_BLOCK_THREADS ? " set by __launch_bounds__" : "");
    ALLOW_IF(block.z <= MAX_BLOCK_DEPTH, "the block's z is %u, over the limit of %d", block.z,
             MAX_BLOCK_DEPTH);
    ALLOW_IF(grid.x <= INT_MAX, "the grid's x is %u, over the limit of %d", grid.x, INT_MAX);
    if (grid.y > MAX_GRID_HEIGHT || grid.z > MAX_GRID_HEIGHT)
        return REFUSAL(cudaErrorInvalidValue,
                       "put the long dimension in x, or loop over it in the kernel.",
                       "a grid of %s blocks is over the limit of %d in y and z", sizeText(grid),
                       MAX_GRID_HEIGHT);
    return (Refusal){0};
}

static Refusal checkResources(const Launch *launch) {
    size_t staticBytes = launch->kernel->source->staticSharedBytes;
    ALLOW_IF(staticBytes <= SHARED_BYTES_PER_BLOCK,
             "its __shared__ variables take %zu bytes, over the limit of %d", staticBytes,
             SHARED_BYTES_PER_BLOCK);
    size_t limit = emuDynamicSharedLimit(launch->kernel, launch->device);
    if (launch->sharedBytes > limit)
        return REFUSAL(cudaErrorInvalidValue,
                       "ask for less, or raise the limit with cudaFuncSetAttribute.",
                       "%zu bytes of dynamic shared memory are over the limit of %zu",
                       launch->sharedBytes, limit);
    ALLOW_IF(launch->closureBytes <= CUEMU_MAX_PARAMETER_BYTES,
             "its arguments take %zu bytes, over the limit of %d", launch->closureBytes,
             CUEMU_MAX_PARAMETER_BYTES);
    int resident =
        emuMultiprocessors(launch->device) *
        emuBlocksPerMultiprocessor(launch->kernel, volumeOf(launch->block), launch->sharedBytes);
    if (launch->cooperative && volumeOf(launch->grid) > (uint64_t)resident)
        return REFUSAL(cudaErrorCooperativeLaunchTooLarge, NULL,
                       "only %d such blocks can run at once", resident);
    return (Refusal){0};
}

static Refusal checkCluster(const Launch *launch) {
    cuemuDim grid = launch->grid, cluster = launch->cluster,
             fixed = launch->kernel->source->cluster;
    if (!volumeOf(cluster))
        return (Refusal){0};
    if (volumeOf(fixed) && memcmp(&fixed, &cluster, sizeof fixed) != 0)
        return REFUSAL(cudaErrorInvalidClusterSize, NULL,
                       "the launch asks for clusters of %s blocks, and __cluster_dims__ for %s",
                       sizeText(cluster), sizeText(fixed));
    if (volumeOf(cluster) > emuClusterLimit(launch->kernel))
        return REFUSAL(cudaErrorInvalidClusterSize,
                       "cudaFuncAttributeNonPortableClusterSizeAllowed raises the limit to 16.",
                       "a cluster of %s blocks is over the limit of %u", sizeText(cluster),
                       emuClusterLimit(launch->kernel));
    if (grid.x % cluster.x || grid.y % cluster.y || grid.z % cluster.z)
        return REFUSAL(cudaErrorInvalidClusterSize,
                       "the grid is counted in blocks. Round it up to whole clusters.",
                       "a grid of %s blocks cannot be cut into clusters of %s", sizeText(grid),
                       sizeText(cluster));
    return (Refusal){0};
}

Refusal emuCompleteLaunch(Launch *launch) {
    if (!volumeOf(launch->cluster))
        launch->cluster = launch->kernel->source->cluster;
    Refusal refusal = checkShape(launch);
    refusal = refusal.error ? refusal : checkResources(launch);
    return refusal.error ? refusal : checkCluster(launch);
}
