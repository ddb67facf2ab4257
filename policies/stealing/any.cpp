#include "policies/stealing/stealing.hpp"

#include <numeric>

namespace nearfar::stealing {

std::vector<VictimTiers> any(const Setting& /*setting*/, std::span<const Seat> seats) {
    std::vector<VictimTiers> victims(seats.size());
    if (seats.size() == 1)
        return victims;
    for (std::size_t thief = 0; thief < seats.size(); ++thief) {
        std::vector<WorkerId>& others = victims[thief].emplace_back(seats.size());
        std::iota(others.begin(), others.end(), WorkerId{0});
        std::erase(others, thief);
    }
    return victims;
}

} // namespace nearfar::stealing
