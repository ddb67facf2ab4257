#include "engine/formats/exports/labels.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace nearfar::exports {

std::string_view timingOf(const Run& run) {
    return run.simulated() ? "simulated" : "measured";
}

std::string machineLabel(const Run& run) {
    return fmt::format("{} ({})", run.machine.name, timingOf(run));
}

std::string nodeLabel(const Run& run, int node) {
    return fmt::format("Node {} ({})", run.machine.nodes[node].osIndex, timingOf(run));
}

std::string workerLabel(const Run& run, WorkerId worker) {
    const Seat& seat = run.steps.front().plan.seats[worker];
    return seat.pinned() ? fmt::format("Thread {} (CPU {})", worker, run.machine.pus[seat.pu].osIndex)
                         : fmt::format("Thread {} (unpinned)", worker);
}

std::string onOneLine(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
}

} // namespace nearfar::exports
