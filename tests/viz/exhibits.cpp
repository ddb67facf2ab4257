#include "tests/viz/exhibits.hpp"

#include "app/core/experiment.hpp"

namespace nearfar::test {

Run simulatedRun(const std::vector<Assignment>& settings) {
    const Scenario base{
        .count = 1000, .order = 0, .depth = 3, .tile = 1, .machine = "haswell-2s", .threads = 12, .pinning = "equal"};
    return runExperiment(withAssignments(base, settings), builtInPolicies());
}

} // namespace nearfar::test
