#include "app/core/sweep.hpp"

#include "app/core/experiment.hpp"
#include "app/core/names.hpp"
#include "engine/formats/files.hpp"
#include "engine/machine/load_machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace nearfar {
namespace {

/// What a file or a generator gave, with the warnings that every run on it repeats.
template <class T>
struct Loaded {
    T value;
    Warnings warnings;
};

auto machineKey(const Scenario& scenario) {
    return std::tuple(scenario.machine, scenario.cpus, scenario.cpuNodes);
}

auto particlesKey(const Scenario& s) {
    return std::tuple(s.input, s.format, s.charge, s.atomStyle, s.generate, s.count, s.input.empty() ? s.seed : 0);
}

using Machines = std::map<decltype(machineKey({})), Loaded<Machine>>;

/// A placement's argument, such as the nodes in "bind:2", is checked only when a plan is made.
void tryPlacement(const std::string& placement, const Machine& machine, const Policies& policies) {
    runExperiment({.mode = "simulated", .threads = 1, .placement = placement}, {}, machine, policies);
}

Machines checkAndLoadMachines(const Sweep& sweep, const Policies& policies) {
    for (const auto& [key, values] : sweep.axes())
        for (const std::string& value : values) {
            checkName({key, value}, policies);
            if (key == "input")
                checkReadable(value);
        }
    Machines machines;
    std::set<std::pair<const Machine*, std::string>> placed;
    for (std::size_t index = 0; index < sweep.size(); ++index) {
        const Scenario scenario = sweep[index];
        checkNames(scenario, policies);
        const auto [entry, isNew] = machines.try_emplace(machineKey(scenario));
        auto& [machine, warnings] = entry->second;
        if (isNew)
            machine = loadMachine(scenario, warnings);
        if (placed.emplace(&machine, scenario.placement).second)
            tryPlacement(scenario.placement, machine, policies);
    }
    return machines;
}

} // namespace

Sweep::Sweep(Scenario base, std::span<const Assignment> lists) : base_(std::move(base)) {
    std::map<const ScenarioField*, std::vector<std::string>> valuesOf; // Addresses give the table's order.
    for (const auto& [key, text] : lists)
        std::ranges::move(expandValues(key, text), std::back_inserter(valuesOf[&scenarioField(key)]));
    for (auto& [field, values] : valuesOf) {
        checkRunCount(size_ *= values.size());
        axes_.push_back({std::string(field->key), std::move(values)});
    }
}

Scenario Sweep::operator[](std::size_t index) const {
    std::vector<Assignment> assignments;
    assignments.reserve(axes_.size());
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); index /= axis->values.size(), ++axis)
        assignments.push_back({axis->key, axis->values[index % axis->values.size()]});
    return withAssignments(base_, assignments);
}

void runSweep(const Sweep& sweep, const Policies& policies,
              const std::function<void(std::size_t index, const Run&)>& finished) {
    const Machines machines = checkAndLoadMachines(sweep, policies);
    Loaded<Particles> particles;
    for (std::size_t index = 0; index < sweep.size(); ++index) {
        const Scenario scenario = sweep[index];
        if (index == 0 || particlesKey(scenario) != particlesKey(sweep[index - 1])) {
            particles = {};
            particles.value = loadParticles(scenario, particles.warnings);
        }
        const Loaded<Machine>& machine = machines.at(machineKey(scenario));
        Run run = runExperiment(scenario, particles.value, machine.value, policies);
        run.warnings.insert(run.warnings.begin(), particles.warnings.begin(), particles.warnings.end());
        run.warnings.insert(run.warnings.begin(), machine.warnings.begin(), machine.warnings.end());
        finished(index, run);
    }
}

} // namespace nearfar
