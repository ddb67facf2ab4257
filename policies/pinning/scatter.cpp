#include "policies/pinning/pinning.hpp"

#include <algorithm>
#include <tuple>

namespace nearfar::pinning {

// SMT rank sorts first so that no core is shared while another is free: a small node drops out of the turn when full.
std::vector<Seat> scatter(const Setting& setting) {
    const Machine& machine = setting.machine;
    std::vector<std::tuple<std::size_t, std::size_t, int, int>> turns;
    for (const Machine::Node& node : machine.nodes)
        for (std::size_t coreInNode = 0; coreInNode < node.cores.size(); ++coreInNode) {
            const Machine::Core& core = machine.cores[node.cores[coreInNode]];
            for (std::size_t smtRank = 0; smtRank < core.pus.size(); ++smtRank)
                turns.emplace_back(smtRank, coreInNode, core.node, core.pus[smtRank]);
        }
    std::ranges::sort(turns);

    std::vector<Seat> seats(*setting.scenario.threads);
    for (std::size_t worker = 0; worker < seats.size(); ++worker)
        seats[worker] = seatOn(machine, std::get<3>(turns[worker % turns.size()]));
    return seats;
}

} // namespace nearfar::pinning
