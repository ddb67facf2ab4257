#pragma once

#include "engine/model/task_graph.hpp"

#include <span>

namespace nearfar::sim {

/// Which blocks the caches of one level hold. Each cache drops its least recently used blocks when it is full.
class CacheLevel {
public:
    struct Copy {
        int cache = 0;
        std::uint32_t link = 0;
    };

    /// The blocks must outlive it.
    CacheLevel(std::span<const std::uint64_t> capacityBytes, std::span<const Block> blocks);

    /// Whether the cache holds the block, which then counts as just used.
    bool use(BlockId block, int cache);
    /// Adds a block that the cache does not hold, and returns those that it drops. One too large drops itself.
    std::span<const BlockId> insert(BlockId block, int cache);
    void invalidateOthers(BlockId block, int keeper);

    std::span<const Copy> copies(BlockId block) const { return copies_[block]; }

private:
    /// An entry of a cache's ring of blocks. The first entries are the rings' heads, one for each cache.
    struct Link {
        std::uint32_t newer = 0, older = 0;
        BlockId block = 0;
    };

    void unlink(std::uint32_t link);
    void linkAsNewest(std::uint32_t link, int cache);
    void release(const Copy& copy);
    void dropOldest(int cache);

    std::span<const Block> blocks_;
    std::vector<std::int64_t> freeBytes_;
    std::vector<std::vector<Copy>> copies_; ///< For each block.
    std::vector<Link> links_;
    std::vector<std::uint32_t> spareLinks_;
    std::vector<BlockId> dropped_;
};

} // namespace nearfar::sim
