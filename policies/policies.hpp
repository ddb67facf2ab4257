#pragma once

#include "engine/model/choice.hpp"
#include "engine/model/machine.hpp"
#include "engine/model/octree.hpp"
#include "engine/model/plan.hpp"
#include "engine/model/scenario.hpp"
#include "engine/model/task_graph.hpp"

#include <span>

namespace nearfar {

/// What every policy may look at. The scenario is resolved, so its `threads` is set.
struct Setting {
    const Machine& machine;
    const Scenario& scenario;
};

struct Pinning {
    std::string_view name, summary;
    std::vector<Seat> (*seats)(const Setting&);
};

struct Stealing {
    std::string_view name, summary;
    std::vector<VictimTiers> (*victims)(const Setting&, std::span<const Seat>);
};

struct Partition {
    std::string_view name, summary;
    std::vector<WorkerId> (*boxOwners)(const Setting&, std::span<const Seat>, const Octree&);
};

struct Placement {
    std::string_view name, summary;
    /// Fills the part of the plan that says where blocks live, from its seats and owners.
    void (*place)(const Setting&, const TaskGraph&, Plan&);
};

/// The tables are a value, so a program that links the engine can add rows. The first row is the default.
struct Policies {
    std::vector<Pinning> pinnings;
    std::vector<Stealing> stealings;
    std::vector<Partition> partitions;
    std::vector<Placement> placements;

    /// Each gives the row that the scenario names, or an InputError with the valid names.
    const Pinning& pinning(const Scenario& scenario) const;
    const Stealing& stealing(const Scenario& scenario) const;
    const Partition& partition(const Scenario& scenario) const;
    const Placement& placement(const Scenario& scenario) const;

    /// The pinning's seats, but for the threads that the scenario's `seats` moves.
    std::vector<Seat> seats(const Setting& setting) const;
};

Policies builtInPolicies();

} // namespace nearfar
