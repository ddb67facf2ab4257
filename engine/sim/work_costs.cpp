#include "engine/sim/work_costs.hpp"

#include "engine/sim/interconnect.hpp"

namespace nearfar::sim {
namespace {

constexpr double unmeasuredShareOfPeak = 0.5;

double nsPerFlopOf(const TaskKind& kind, const MachineCosts& machine, const Scenario& scenario) {
    if (scenario.cyclesPerFlop)
        return *scenario.cyclesPerFlop / machine.clockGHz;
    const auto rate = machine.rates.find(kind.name);
    return 1 / (rate == machine.rates.end() ? unmeasuredShareOfPeak * machine.corePeakGflops : rate->second);
}

} // namespace

WorkCosts::WorkCosts(const MachineCosts& machine, const Scenario& scenario, const TaskGraph& graph) {
    for (const TaskKind& kind : graph.kinds)
        nsPerFlop.push_back(nsPerFlopOf(kind, machine, scenario));
    if (scenario.taskBytes)
        taskLines = *scenario.taskBytes / lineBytes;
    if (scenario.queueLockCycles)
        queueLockNs = *scenario.queueLockCycles / machine.clockGHz;
    if (scenario.allocatorCycles)
        allocatorNs = *scenario.allocatorCycles / machine.clockGHz;
}

} // namespace nearfar::sim
