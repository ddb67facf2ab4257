#include "policies/partition/partition.hpp"

#include <algorithm>

namespace nearfar::partition {

std::vector<WorkerId> morton(const Setting& /*setting*/, std::span<const Seat> seats, const Octree& tree) {
    std::vector<WorkerId> owners;
    owners.reserve(tree.boxes.size());
    for (int level = 0; level <= tree.depth(); ++level) {
        const std::size_t boxes = std::ranges::equal_range(tree.boxes, level, {}, &Box::level).size();
        for (std::size_t box = 0; box < boxes; ++box)
            owners.push_back(static_cast<WorkerId>(box * seats.size() / boxes));
    }
    return owners;
}

} // namespace nearfar::partition
