#pragma once

#include "engine/model/machine.hpp"
#include "engine/model/scenario.hpp"
#include "engine/model/step.hpp"

namespace nearfar {

/// What the machine would do with the graph and the plan. The same seed gives the same trace.
Trace simulate(const Machine& machine, const Scenario& scenario, const TaskGraph& graph, const Plan& plan,
               std::uint64_t seed);

} // namespace nearfar
