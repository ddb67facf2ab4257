#pragma once

#include "engine/model/errors.hpp"
#include "engine/model/machine.hpp"
#include "engine/model/octree.hpp"
#include "engine/model/particles.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/scenario.hpp"
#include "engine/model/step.hpp"

#include <optional>

namespace nearfar {

/// The empty values need arithmetic, which a simulated run does not do.
struct FmmResult {
    double totalCharge = 0;
    std::optional<double> energy, rmsForce, forceError;
    int order = 0;
    int ws = 1; ///< Larger than the scenario's if the tolerance needed it.
    /// Directed pairs of different boxes. A pair is cut if its owners sit on different nodes.
    std::uint64_t farPairs = 0, nearPairs = 0, farPairsCut = 0, nearPairsCut = 0;

    bool operator==(const FmmResult&) const = default;
};

/// All that is known of one experiment: enough to draw every view without the input.
struct Run {
    Scenario scenario; ///< As resolved.
    Machine machine;
    Warnings warnings;

    Particles particles; ///< In input order.
    Fields fields;       ///< In input order; empty if simulated.
    Octree tree;
    std::vector<WorkerId> boxOwner;
    FmmResult result;

    std::vector<Step> steps;               ///< Of the repetition whose time is the 75% quantile.
    double setupSeconds = 0;               ///< Measured on the host, also for a simulated run.
    std::vector<double> repetitionSeconds; ///< First task to last, for each repetition.
    Pages pages;

    bool simulated() const { return scenario.mode == "simulated"; }
    bool operator==(const Run&) const = default;
};

} // namespace nearfar
