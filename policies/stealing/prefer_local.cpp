#include "policies/stealing/stealing.hpp"

#include <algorithm>

namespace nearfar::stealing {

namespace {

/// Measured latencies of equally distant nodes differ by a few percent, which must not split their tier.
constexpr double latencyNoise = 1.05;

VictimTiers remoteTiers(const Machine& machine, std::span<const Seat> seats, int thiefNode) {
    const bool measured = !machine.isAssumed("memory_latency_ns");
    std::vector<std::pair<double, WorkerId>> remote;
    for (std::size_t worker = 0; worker < seats.size(); ++worker)
        if (const int node = seats[worker].node; node != thiefNode)
            remote.emplace_back(
                measured ? machine.costs.memoryLatencyNs[node][thiefNode] : machine.distances[thiefNode][node], worker);
    std::ranges::sort(remote);

    VictimTiers tiers;
    double tierEnd = 0;
    for (const auto& [distance, worker] : remote) {
        if (tiers.empty() || distance > tierEnd) {
            tiers.emplace_back();
            tierEnd = measured ? distance * latencyNoise : distance;
        }
        tiers.back().push_back(worker);
    }
    return tiers;
}

} // namespace

std::vector<VictimTiers> preferLocal(const Setting& setting, std::span<const Seat> seats) {
    std::vector<VictimTiers> victims = localOnly(setting, seats);
    std::vector<std::optional<VictimTiers>> remoteOfNode(setting.machine.nodes.size());
    for (std::size_t thief = 0; thief < seats.size(); ++thief) {
        std::optional<VictimTiers>& remote = remoteOfNode[seats[thief].node];
        if (!remote)
            remote = remoteTiers(setting.machine, seats, seats[thief].node);
        victims[thief].insert(victims[thief].end(), remote->begin(), remote->end());
    }
    return victims;
}

} // namespace nearfar::stealing
