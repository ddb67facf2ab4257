#include "policies/pinning/pinning.hpp"

namespace nearfar::pinning {

// Compact Pinning of Morgenstern et al.: as few nodes as possible without SMT, and `equal` once all cores are needed.
std::vector<Seat> compact(const Setting& setting) {
    const Machine& machine = setting.machine;
    const int threads = *setting.scenario.threads;
    if (threads >= std::ssize(machine.cores))
        return equal(setting);
    std::vector<Seat> seats;
    for (const Machine::Node& node : machine.nodes)
        for (const int core : node.cores)
            seats.push_back(seatOn(machine, machine.cores[core].pus.front()));
    seats.resize(threads);
    return seats;
}

} // namespace nearfar::pinning
