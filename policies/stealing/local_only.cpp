#include "policies/stealing/stealing.hpp"

namespace nearfar::stealing {

std::vector<VictimTiers> localOnly(const Setting& setting, std::span<const Seat> seats) {
    std::vector<std::vector<WorkerId>> workersOn(setting.machine.nodes.size());
    for (std::size_t worker = 0; worker < seats.size(); ++worker)
        workersOn[seats[worker].node].push_back(static_cast<WorkerId>(worker));

    std::vector<VictimTiers> victims(seats.size());
    for (std::size_t thief = 0; thief < seats.size(); ++thief)
        if (const std::vector<WorkerId>& neighbours = workersOn[seats[thief].node]; neighbours.size() > 1)
            std::erase(victims[thief].emplace_back(neighbours), thief);
    return victims;
}

} // namespace nearfar::stealing
