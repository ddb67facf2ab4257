#pragma once

#include "engine/model/machine.hpp"
#include "engine/model/step.hpp"

namespace nearfar {

/// The pages that the plan puts on each node, for a run that maps no memory.
Pages plannedPages(const Machine& machine, const TaskGraph& graph, const Plan& plan);

} // namespace nearfar
