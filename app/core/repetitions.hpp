#pragma once

#include "app/core/experiment.hpp"

namespace nearfar {

/// Completes `scenario.repeat` repetitions after the first, notes their times in the run, and returns the trace of
/// the one whose time is the 75% quantile. `once` takes a seed.
Trace repeatAfter(Trace first, Run& run, const std::function<Trace(std::uint64_t)>& once, const Progress& progress);

} // namespace nearfar
