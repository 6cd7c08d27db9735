// Cooperative groups: the grid, clusters, blocks, tiles, and coalesced groups.
#ifndef CUEMU_COOPERATIVE_GROUPS_H
#define CUEMU_COOPERATIVE_GROUPS_H

#include "cuemu/prelude.h"

namespace cuemu {

CUEMU_INLINE unsigned long long volumeOf(dim3 size) {
    return 1ULL * size.x * size.y * size.z;
}
CUEMU_INLINE unsigned long long rankIn(dim3 size, uint3 index) {
    return (1ULL * index.z * size.y + index.y) * size.x + index.x;
}

CUEMU_INLINE dim3 asDim3(cuemuDim size) {
    return dim3(size.x, size.y, size.z);
}

// A value of any plain type is shuffled eight bytes at a time.
template <class T, class Shuffle> CUEMU_INLINE T shuffleInWords(T value, Shuffle shuffleWord) {
    uint64_t words[(sizeof(T) + 7) / 8] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    for (uint64_t &word : words)
        word = shuffleWord(word);
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
}

// The lane of the member with this rank, among the set bits of `lanes`.
CUEMU_INLINE unsigned laneOfRank(unsigned lanes, unsigned rank) {
    for (; rank > 0; rank--)
        lanes &= lanes - 1;
    return unsigned(__builtin_ctz(lanes));
}

} // namespace cuemu

namespace cooperative_groups {

// Any group within a block.
class thread_group {
  public:
    // `lanes` is 0 for a tile of several warps, and `wide` too for the whole block.
    CUEMU_INLINE explicit thread_group(unsigned lanes, unsigned wide = 0)
        : cuemuLanes(lanes), cuemuWide(wide) {}

    CUEMU_INLINE void sync() const {
        if (cuemuLanes)
            __syncwarp(cuemuLanes);
        else if (cuemuWide)
            cuemuTileShuffle(cuemuWide, 0, 0);
        else
            __syncthreads();
    }
    CUEMU_INLINE unsigned long long num_threads() const {
        return cuemuLanes ? __popc(cuemuLanes) : cuemuWide ? cuemuWide : cuemu::volumeOf(blockDim);
    }
    CUEMU_INLINE unsigned long long size() const {
        return num_threads();
    }
    CUEMU_INLINE unsigned long long thread_rank() const {
        return cuemuLanes  ? __popc(cuemuLanes & ((1U << cuemuLaneId()) - 1))
               : cuemuWide ? cuemuThreadNumber % cuemuWide
                           : cuemuThreadNumber;
    }

    unsigned cuemuLanes, cuemuWide;
};

class thread_block : public thread_group {
  public:
    CUEMU_INLINE thread_block() : thread_group(0) {}
    static CUEMU_INLINE void sync() {
        __syncthreads();
    }
    struct arrival_token {};
    // The whole barrier stands where the thread waits.
    static CUEMU_INLINE arrival_token barrier_arrive() {
        return {};
    }
    static CUEMU_INLINE void barrier_wait(arrival_token &&) {
        sync();
    }
    static CUEMU_INLINE unsigned num_threads() {
        return unsigned(cuemu::volumeOf(blockDim));
    }
    static CUEMU_INLINE unsigned size() {
        return num_threads();
    }
    static CUEMU_INLINE unsigned thread_rank() {
        return unsigned(cuemu::rankIn(blockDim, threadIdx));
    }
    static CUEMU_INLINE dim3 group_index() {
        return dim3(blockIdx.x, blockIdx.y, blockIdx.z);
    }
    static CUEMU_INLINE dim3 thread_index() {
        return dim3(threadIdx.x, threadIdx.y, threadIdx.z);
    }
    static CUEMU_INLINE dim3 dim_threads() {
        return blockDim;
    }
    static CUEMU_INLINE dim3 group_dim() {
        return blockDim;
    }
};

class grid_group {
  public:
    // The runtime reports a launch that was not cooperative.
    static CUEMU_INLINE void sync() {
        cuemuGridBarrier();
    }
    struct arrival_token {};
    // The whole barrier stands where the thread waits.
    static CUEMU_INLINE arrival_token barrier_arrive() {
        return {};
    }
    static CUEMU_INLINE void barrier_wait(arrival_token &&) {
        sync();
    }
    static CUEMU_INLINE unsigned long long num_blocks() {
        return cuemu::volumeOf(gridDim);
    }
    static CUEMU_INLINE unsigned long long block_rank() {
        return cuemu::rankIn(gridDim, blockIdx);
    }
    static CUEMU_INLINE unsigned long long num_threads() {
        return num_blocks() * thread_block::size();
    }
    static CUEMU_INLINE unsigned long long size() {
        return num_threads();
    }
    static CUEMU_INLINE unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static CUEMU_INLINE dim3 dim_blocks() {
        return gridDim;
    }
    static CUEMU_INLINE dim3 group_dim() {
        return gridDim;
    }
    static CUEMU_INLINE dim3 block_index() {
        return thread_block::group_index();
    }
    static CUEMU_INLINE dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static CUEMU_INLINE dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }
    static CUEMU_INLINE dim3 dim_clusters() {
        return cuemu::asDim3(cuemuThisCluster().count);
    }
    static CUEMU_INLINE dim3 cluster_index() {
        return cuemu::asDim3(cuemuThisCluster().index);
    }
    static CUEMU_INLINE unsigned long long num_clusters() {
        return cuemu::volumeOf(dim_clusters());
    }
    static CUEMU_INLINE unsigned long long cluster_rank() {
        return cuemu::rankIn(dim_clusters(), cluster_index());
    }
};

class cluster_group {
  public:
    struct arrival_token {};

    static CUEMU_INLINE void sync() {
        cuemuClusterBarrier();
    }
    // The whole barrier stands where the thread waits.
    static CUEMU_INLINE arrival_token barrier_arrive() {
        return {};
    }
    static CUEMU_INLINE void barrier_wait(arrival_token && = {}) {
        sync();
    }
    static CUEMU_INLINE unsigned num_blocks() {
        return cuemuThisCluster().blocks;
    }
    static CUEMU_INLINE unsigned block_rank() {
        return cuemuThisCluster().rank;
    }
    static CUEMU_INLINE unsigned num_threads() {
        return num_blocks() * thread_block::size();
    }
    static CUEMU_INLINE unsigned size() {
        return num_threads();
    }
    static CUEMU_INLINE unsigned thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static CUEMU_INLINE dim3 dim_blocks() {
        return cuemu::asDim3(cuemuThisCluster().shape);
    }
    static CUEMU_INLINE dim3 block_index() {
        return cuemu::asDim3(cuemuThisCluster().blockIndex);
    }
    static CUEMU_INLINE dim3 dim_threads() {
        dim3 blocks = dim_blocks();
        return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
    }
    static CUEMU_INLINE dim3 thread_index() {
        dim3 block = block_index();
        return dim3(block.x * blockDim.x + threadIdx.x, block.y * blockDim.y + threadIdx.y,
                    block.z * blockDim.z + threadIdx.z);
    }
    template <class T> static CUEMU_INLINE T *map_shared_rank(T *pointer, int rank) {
        return static_cast<T *>(cuemuMapShared((const void *)pointer, unsigned(rank)));
    }
    static CUEMU_INLINE unsigned query_shared_rank(const void *pointer) {
        return cuemuRankOfShared(pointer);
    }
};

// Some lanes of one warp. Shuffles and votes speak of ranks in the group, not of lanes.
class coalesced_group : public thread_group {
  public:
    CUEMU_INLINE coalesced_group(unsigned lanes, unsigned metaRank, unsigned metaSize)
        : thread_group(lanes), metaRank(metaRank), metaSize(metaSize) {}

    CUEMU_INLINE unsigned num_threads() const {
        return unsigned(__popc(cuemuLanes));
    }
    CUEMU_INLINE unsigned size() const {
        return num_threads();
    }
    CUEMU_INLINE unsigned thread_rank() const {
        return unsigned(thread_group::thread_rank());
    }
    CUEMU_INLINE unsigned meta_group_rank() const {
        return metaRank;
    }
    CUEMU_INLINE unsigned meta_group_size() const {
        return metaSize;
    }

    template <class T> CUEMU_INLINE T shfl(T value, unsigned rank) const {
        return exchange("shfl", value, rank % size());
    }
    template <class T> CUEMU_INLINE T shfl_up(T value, unsigned delta) const {
        return exchange("shfl_up", value, thread_rank() - delta);
    }
    template <class T> CUEMU_INLINE T shfl_down(T value, unsigned delta) const {
        return exchange("shfl_down", value, thread_rank() + delta);
    }
    CUEMU_INLINE int any(int predicate) const {
        return __any_sync(cuemuLanes, predicate);
    }
    CUEMU_INLINE int all(int predicate) const {
        return __all_sync(cuemuLanes, predicate);
    }
    CUEMU_INLINE unsigned ballot(int predicate) const {
        return toRanks(__ballot_sync(cuemuLanes, predicate));
    }
    template <class T> CUEMU_INLINE unsigned match_any(T value) const {
        return toRanks(__match_any_sync(cuemuLanes, value));
    }
    template <class T> CUEMU_INLINE unsigned match_all(T value, int &allEqual) const {
        return toRanks(__match_all_sync(cuemuLanes, value, &allEqual));
    }

  protected:
    // A rank outside the group means the caller.
    template <class T> CUEMU_INLINE T exchange(const char *name, T value, unsigned rank) const {
        unsigned lane = rank < size() ? cuemu::laneOfRank(cuemuLanes, rank) : cuemuLaneId();
        return cuemu::shuffleInWords(
            value, [&](uint64_t word) __attribute__((always_inline)) {
                return cuemu::shuffle(name, cuemuLanes, word, lane);
            });
    }

  private:
    CUEMU_INLINE unsigned toRanks(unsigned lanes) const {
        unsigned ranks = 0, rank = 0;
        for (unsigned rest = cuemuLanes; rest != 0; rest &= rest - 1)
            ranks |= (lanes >> __builtin_ctz(rest) & 1) << rank++;
        return ranks;
    }

    unsigned metaRank, metaSize;
};

// The caller's share when `parent` is cut into runs of `size` threads.
CUEMU_INLINE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
    if (size == 0 || size > 32 || (size & (size - 1)) != 0)
        cuemuUnsupported("tiles whose size is not a power of two up to 32");
    unsigned rank = unsigned(parent.thread_rank()), count = unsigned(parent.size());
    unsigned lanes = 0, first = rank / size * size;
    if (!parent.cuemuLanes)
        lanes = ~0U >> (32 - size) << first % 32;
    for (unsigned i = first; parent.cuemuLanes && i < first + size && i < count; i++)
        lanes |= 1U << cuemu::laneOfRank(parent.cuemuLanes, i);
    return coalesced_group(lanes, rank / size, (count + size - 1) / size);
}

// Several warps. Each of its operations is a barrier for them.
template <unsigned Size> class cuemuWideTile : public thread_group {
  public:
    CUEMU_INLINE explicit cuemuWideTile(const thread_group &parent)
        : thread_group(0, Size), metaRank(unsigned(parent.thread_rank()) / Size),
          metaSize((unsigned(parent.size()) + Size - 1) / Size) {}

    CUEMU_INLINE unsigned thread_rank() const {
        return cuemuThreadNumber % Size;
    }
    CUEMU_INLINE unsigned meta_group_rank() const {
        return metaRank;
    }
    CUEMU_INLINE unsigned meta_group_size() const {
        return metaSize;
    }
    template <class T> CUEMU_INLINE T shfl(T value, unsigned rank) const {
        return exchange("shfl", value, rank);
    }
    CUEMU_INLINE int any(int predicate) const {
        int found = __any_sync(~0U, predicate);
        for (unsigned distance = 32; distance < Size; distance *= 2)
            found |= shfl(found, thread_rank() ^ distance);
        return found;
    }
    CUEMU_INLINE int all(int predicate) const {
        return !any(!predicate);
    }

  protected:
    template <class T> CUEMU_INLINE T exchange(const char *, T value, unsigned rank) const {
        return cuemu::shuffleInWords(
            value, [&](uint64_t word) __attribute__((always_inline)) {
                return cuemuTileShuffle(Size, word, rank);
            });
    }

  private:
    unsigned metaRank, metaSize;
};

template <unsigned Size>
using cuemuTileBase = std::conditional_t<(Size > 32), cuemuWideTile<Size>, coalesced_group>;

template <unsigned Size, class Parent = void> class thread_block_tile : public cuemuTileBase<Size> {
    static_assert(Size > 0 && Size <= 512 && (Size & (Size - 1)) == 0,
                  "a tile's size must be a power of two, up to 512");

  public:
    CUEMU_INLINE thread_block_tile(const cuemuTileBase<Size> &group) : cuemuTileBase<Size>(group) {}
    static constexpr unsigned num_threads() {
        return Size;
    }
    static constexpr unsigned size() {
        return Size;
    }
    template <class T> CUEMU_INLINE T shfl_xor(T value, unsigned rankMask) const {
        static_assert(Size <= 32, "only a tile within a warp has shfl_xor");
        return this->exchange("shfl_xor", value, this->thread_rank() ^ rankMask);
    }
};

template <unsigned Size, class Parent>
CUEMU_INLINE thread_block_tile<Size> tiled_partition(const Parent &parent) {
    if constexpr (Size > 32)
        return cuemuWideTile<Size>(parent);
    else
        return tiled_partition(parent, Size);
}

// The members of `parent` that pass the caller's label.
template <class Label>
CUEMU_INLINE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    unsigned lanes = __match_any_sync(parent.cuemuLanes, (unsigned long long)label);
    unsigned leader = unsigned(__builtin_ctz(lanes));
    unsigned leaders = __ballot_sync(parent.cuemuLanes, cuemuLaneId() == leader);
    return coalesced_group(lanes, unsigned(__popc(leaders & ((1U << leader) - 1))),
                           unsigned(__popc(leaders)));
}
CUEMU_INLINE coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
    unsigned lanes = __match_any_sync(parent.cuemuLanes, predicate);
    return lanes == parent.cuemuLanes ? coalesced_group(lanes, 0, 1)
                                      : coalesced_group(lanes, predicate, 2);
}

// Before compute capability 8.0, tiles of several warps needed shared memory from the program.
template <unsigned MaxBlockSize = 1024> struct block_tile_memory { char unused; };
template <unsigned MaxBlockSize>
CUEMU_INLINE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
    return {};
}

CUEMU_INLINE cluster_group this_cluster() {
    return {};
}
CUEMU_INLINE thread_block this_thread_block() {
    return {};
}
CUEMU_INLINE grid_group this_grid() {
    return {};
}
CUEMU_INLINE thread_block_tile<1> this_thread() {
    return tiled_partition<1>(this_thread_block());
}
CUEMU_INLINE coalesced_group coalesced_threads() {
    return coalesced_group(__activemask(), 0, 1);
}
template <class Group> CUEMU_INLINE void sync(const Group &group) {
    group.sync();
}
template <class Group> CUEMU_INLINE auto thread_rank(const Group &group) {
    return group.thread_rank();
}
template <class Group> CUEMU_INLINE auto group_size(const Group &group) {
    return group.num_threads();
}

// CUDA does not say which thread makes the call.
template <class Group, class Function, class... Arguments>
CUEMU_INLINE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0)
        function(std::forward<Arguments>(arguments)...);
}
template <class Group, class Function, class... Arguments>
CUEMU_INLINE auto invoke_one_broadcast(const Group &group, Function &&function,
                                       Arguments &&...arguments) {
    std::decay_t<decltype(function(std::forward<Arguments>(arguments)...))> result{};
    if (group.thread_rank() == 0)
        result = function(std::forward<Arguments>(arguments)...);
    return group.shfl(result, 0);
}

} // namespace cooperative_groups

#endif
