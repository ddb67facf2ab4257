#pragma once

#include "engine/analysis/summary.hpp"

namespace nearfar {

/// What is kept of each run of a sweep.
struct SweepPoint {
    Scenario scenario; ///< As asked for, so running it gives this point.
    int threads = 0;
    bool simulated = false;
    RunTimes seconds;
};

inline SweepPoint sweepPointOf(const Scenario& asked, const Run& run) {
    return {asked, run.scenario.threads.value_or(0), run.simulated(), runTimes(run.repetitionSeconds)};
}

} // namespace nearfar
