#include "app/core/sweep.hpp"

#include "app/core/experiment.hpp"
#include "app/core/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace nearfar {
namespace {

constexpr std::size_t mostRuns = 1'000'000;

void checkRunCount(std::size_t count) {
    if (count > mostRuns)
        throw InputError(fmt::format("the sweep has more runs than the limit of {}", mostRuns), "give fewer values");
}

/// Splits outside brackets, and trims blanks.
std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    int depth = 0;
    for (const char letter : text) {
        depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
        if (letter == separator && depth == 0)
            parts.emplace_back();
        else if (letter != ' ' || !parts.back().empty())
            parts.back() += letter;
    }
    for (std::string& part : parts)
        part.erase(part.find_last_not_of(' ') + 1);
    return parts;
}

/// An end of a range, written and bounded as the setting's own values are.
std::uint64_t rangeEnd(const ScenarioField& field, std::string_view text) {
    Scenario trial;
    setField(trial, field.key, text);
    const std::string digits = fieldText(trial, field.key);
    if (digits.empty())
        throw InputError(fmt::format("{} '{}' cannot end a range", field.key, text), "give a whole number");
    return std::stoull(digits);
}

void appendRange(const ScenarioField& field, const std::string& range, std::vector<std::string>& values) {
    const auto refuse = [&](std::string_view fault) {
        throw InputError(fmt::format("{} '{}' {}", field.key, range, fault),
                         field.kind == FieldKind::real ? "list the values, as in 1e-3,1e-6"
                                                       : "write FIRST:LAST, FIRST:LAST:STEP or FIRST:LAST:xFACTOR");
    };
    const std::vector<std::string> parts = split(range, ':');
    if (field.kind == FieldKind::real || parts.size() > 3 || parts.size() < 2)
        refuse("is not a range of whole numbers");
    const std::uint64_t first = rangeEnd(field, parts[0]), last = rangeEnd(field, parts[1]);
    const std::string stepText = parts.size() == 3 ? parts[2] : "1";
    const bool multiplies = stepText.starts_with('x');
    const char* const stepEnd = stepText.data() + stepText.size();
    std::uint64_t step = 0;
    if (std::from_chars(stepText.data() + (multiplies ? 1 : 0), stepEnd, step).ptr != stepEnd || first > last ||
        (multiplies ? step < 2 || first == 0 : step == 0))
        refuse("does not rise to its end");
    for (std::uint64_t value = first;; value = multiplies ? value * step : value + step) {
        values.push_back(std::to_string(value));
        checkRunCount(values.size());
        if (multiplies ? value > last / step : step > last - value)
            break;
    }
}

/// A placement's argument, such as the nodes in "bind:2", is checked only when a plan is made.
void tryPlacement(const std::string& placement, const Machine& machine, const Policies& policies) {
    runExperiment({.mode = "simulated", .threads = 1, .placement = placement}, {}, machine, policies);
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

void checkSweep(const Sweep& sweep, const Policies& policies, Sources& sources) {
    for (const auto& [key, values] : sweep.axes())
        for (const std::string& value : values) {
            checkName({key, value}, policies);
            if (key == "input")
                sources.checkInput(value);
        }
    std::set<std::pair<const Machine*, std::string>> placed;
    for (std::size_t index = 0; index < sweep.size(); ++index) {
        const Scenario scenario = sweep[index];
        checkNames(scenario, policies);
        if (const Machine& machine = sources.machine(scenario); placed.emplace(&machine, scenario.placement).second)
            tryPlacement(scenario.placement, machine, policies);
    }
}

void runSweep(const Sweep& sweep, const Policies& policies,
              const std::function<void(std::size_t index, const Run&)>& finished, const Request& carried) {
    Sources sources(carried);
    checkSweep(sweep, policies, sources);
    for (std::size_t index = 0; index < sweep.size(); ++index)
        finished(index, sources.run(sweep[index], policies));
}

} // namespace nearfar
