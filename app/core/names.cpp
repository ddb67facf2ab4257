#include "app/core/names.hpp"

#include "app/core/experiment.hpp"

#include <algorithm>

namespace nearfar {

void checkName(const Assignment& assignment, const Policies& policies) {
    if (scenarioField(assignment.key).kind != FieldKind::name)
        return;
    // What follows a colon, as in "bind:0,1", is the policy's own to check.
    const auto stem = [](std::string_view name) { return name.substr(0, name.find(':')); };
    const std::vector<Choice> choices = optionChoices(assignment.key, policies);
    const auto matches = [&](const Choice& choice) {
        return choice.name == assignment.text ||
               (stem(choice.name) != choice.name && stem(choice.name) == stem(assignment.text));
    };
    if (std::ranges::none_of(choices, matches))
        refuseChoice(assignment.key, assignment.text, choices);
}

} // namespace nearfar
