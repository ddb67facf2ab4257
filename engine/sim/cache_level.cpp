#include "engine/sim/cache_level.hpp"

#include "engine/model/kernel.hpp"

#include <algorithm>

namespace nearfar::sim {
namespace {

std::int64_t roomFor(const Block& block) {
    return static_cast<std::int64_t>((block.bytes + blockAlignment - 1) / blockAlignment * blockAlignment);
}

} // namespace

CacheLevel::CacheLevel(std::span<const std::uint64_t> capacityBytes, std::span<const Block> blocks)
    : blocks_(blocks), freeBytes_(capacityBytes.begin(), capacityBytes.end()), copies_(blocks.size()) {
    for (std::uint32_t head = 0; head < capacityBytes.size(); ++head)
        links_.push_back({head, head});
}

bool CacheLevel::use(BlockId block, int cache) {
    const auto copy = std::ranges::find(copies_[block], cache, &Copy::cache);
    if (copy == copies_[block].end())
        return false;
    unlink(copy->link);
    linkAsNewest(copy->link, cache);
    return true;
}

std::span<const BlockId> CacheLevel::insert(BlockId block, int cache) {
    if (spareLinks_.empty()) {
        spareLinks_.push_back(static_cast<std::uint32_t>(links_.size()));
        links_.emplace_back();
    }
    const std::uint32_t link = spareLinks_.back();
    spareLinks_.pop_back();
    links_[link].block = block;
    linkAsNewest(link, cache);
    copies_[block].push_back({cache, link});
    freeBytes_[cache] -= roomFor(blocks_[block]);
    dropped_.clear();
    while (freeBytes_[cache] < 0)
        dropOldest(cache);
    return dropped_;
}

void CacheLevel::invalidateOthers(BlockId block, int keeper) {
    std::erase_if(copies_[block], [&](const Copy& copy) {
        if (copy.cache != keeper)
            release(copy);
        return copy.cache != keeper;
    });
}

void CacheLevel::unlink(std::uint32_t link) {
    const auto [newer, older, block] = links_[link];
    links_[newer].older = older;
    links_[older].newer = newer;
}

void CacheLevel::linkAsNewest(std::uint32_t link, int cache) {
    const std::uint32_t newest = links_[cache].older;
    links_[link].older = newest;
    links_[link].newer = cache;
    links_[newest].newer = link;
    links_[cache].older = link;
}

void CacheLevel::release(const Copy& copy) {
    unlink(copy.link);
    spareLinks_.push_back(copy.link);
    freeBytes_[copy.cache] += roomFor(blocks_[links_[copy.link].block]);
}

void CacheLevel::dropOldest(int cache) {
    const BlockId block = links_[links_[cache].newer].block;
    std::vector<Copy>& copies = copies_[block];
    const auto copy = std::ranges::find(copies, cache, &Copy::cache);
    release(*copy);
    *copy = copies.back();
    copies.pop_back();
    dropped_.push_back(block);
}

} // namespace nearfar::sim
