#pragma once

#include "engine/fmm/cousins.hpp"

namespace nearfar::fmm {

/// Settings::orderAt as a table, for use once for each pair of cousins.
class FarOrders {
public:
    /// Counts from 0 for the full order, so that it sorts by falling order.
    using Rank = std::uint8_t;

    explicit FarOrders(const Settings& settings) : ws_(settings.ws), nearRank_(static_cast<Rank>(settings.order + 1)) {
        const int widest = 2 * ws_ + 1;
        ranks_.resize(std::min(3 * widest * widest, longestTable) + 1);
        for (std::size_t squared = 0; squared < ranks_.size(); ++squared)
            ranks_[squared] = static_cast<Rank>(settings.order - settings.orderAt(static_cast<int>(squared)));
    }

    /// The rank of cousins that are not far partners. It is the last.
    Rank nearRank() const { return nearRank_; }

    Rank rankOf(const Offset& offset) const {
        const auto squared = static_cast<std::size_t>(squaredLength(offset));
        const Rank ifNear = static_cast<Rank>(isWithin(offset, ws_)) * nearRank_;
        return std::max(ranks_[std::min(squared, ranks_.size() - 1)], ifNear);
    }

private:
    /// Partners beyond it get the last entry's order, which is more than they need.
    static constexpr int longestTable = 4096;
    int ws_;
    Rank nearRank_;
    std::vector<Rank> ranks_;
};

} // namespace nearfar::fmm
