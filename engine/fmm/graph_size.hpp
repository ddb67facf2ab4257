#pragma once

#include "engine/fmm/graph.hpp"

namespace nearfar::fmm {

/// Refuses a graph that would be too large for the limit or the memory, in a fraction of the time that linking takes.
void admitLinks(const Tree& tree, const Tiling& tiling, M2lTasks m2lTasks, MemoryBudget& budget);

/// The same once the number of tasks is known.
void admitTasks(std::uint64_t tasks, MemoryBudget& budget);

} // namespace nearfar::fmm
