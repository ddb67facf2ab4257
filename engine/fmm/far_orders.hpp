#pragma once

#include "engine/fmm/tree.hpp"

namespace nearfar::fmm {

/// Settings::orderAt as a table, for use once for each far pair.
class FarOrders {
public:
    explicit FarOrders(const Settings& settings) {
        const std::int64_t widest = 2 * std::int64_t{settings.ws} + 1;
        orders_.resize(std::min<std::int64_t>(3 * widest * widest, longestTable) + 1);
        for (std::size_t squared = 0; squared < orders_.size(); ++squared)
            orders_[squared] = settings.orderAt(static_cast<std::int64_t>(squared));
    }

    int operator()(const Offset& offset) const {
        const auto square = [](std::int64_t value) { return static_cast<std::size_t>(value * value); };
        return orders_[std::min(square(offset[0]) + square(offset[1]) + square(offset[2]), orders_.size() - 1)];
    }

private:
    /// Partners beyond it get the last entry's order, which is more than they need.
    static constexpr std::int64_t longestTable = 4096;
    std::vector<int> orders_;
};

} // namespace nearfar::fmm
