#include "policies/placement/placement.hpp"

#include <algorithm>

namespace nearfar::placement {

int nearestOf(const Machine& machine, std::span<const int> candidates, int node) {
    // Of equally near nodes, Linux takes the next higher number before a lower one (find_next_best_node).
    return std::ranges::min(candidates, {}, [&](int candidate) {
        return std::tuple(candidate != node, machine.distances[node][candidate], candidate < node);
    });
}

void homeNearOwners(const Machine& machine, std::span<const int> candidates, Plan& plan) {
    std::vector<int> homeOfWorker(plan.seats.size());
    std::ranges::transform(plan.seats, homeOfWorker.begin(),
                           [&](const Seat& seat) { return nearestOf(machine, candidates, seat.node); });
    plan.blockHome.resize(plan.blockOwner.size());
    std::ranges::transform(plan.blockOwner, plan.blockHome.begin(),
                           [&](WorkerId worker) { return homeOfWorker[worker]; });
}

} // namespace nearfar::placement
