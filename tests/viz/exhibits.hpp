#pragma once

#include "engine/model/scenario_fields.hpp"
#include "viz/models/exhibit.hpp"

namespace nearfar::test {

/// A simulated run of 1,000 particles in a tree of depth 3 with 12 threads on two nodes, but for the given settings.
Run simulatedRun(const std::vector<Assignment>& settings = {});

inline std::shared_ptr<const viz::Exhibit> exhibitOf(Run run) {
    return std::make_shared<const viz::Exhibit>(std::move(run));
}

} // namespace nearfar::test
