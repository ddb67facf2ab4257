#include "app/cli/commands.hpp"
#include "app/core/experiment.hpp"
#include "engine/formats/report.hpp"
#include "engine/model/scenario_fields.hpp"

#include <fmt/format.h>

namespace nearfar::cli {
namespace {

std::string_view jsonKey(std::string_view option) {
    if (option == "machine")
        return "machines";
    return option == "workload" ? "workloads" : option;
}

std::string listJson(const Policies& policies) {
    std::string json = "{\n";
    for (const ScenarioField& field : scenarioFields()) {
        std::vector<std::string> names;
        for (const Choice& choice : optionChoices(field.key, policies))
            names.push_back(jsonString(choice.name));
        if (!names.empty())
            json += fmt::format("  {}: [{}],\n", jsonString(jsonKey(field.key)), fmt::join(names, ", "));
    }
    return json + "  \"lessons\": []\n}\n";
}

std::string listText(const Policies& policies) {
    std::string text;
    for (const ScenarioField& field : scenarioFields()) {
        const std::vector<Choice> choices = optionChoices(field.key, policies);
        if (!choices.empty())
            text += fmt::format("{}--{}: {}\n", text.empty() ? "" : "\n", field.key, field.summary);
        for (const Choice& choice : choices)
            text += fmt::format("  {:<14} {}\n", choice.name, choice.summary);
    }
    return text;
}

void list(const Arguments& arguments, Console& console) {
    const Policies policies = builtInPolicies();
    console.print(arguments.has("--json") ? listJson(policies) : listText(policies));
}

} // namespace

Command listCommand() {
    return {"list",
            "List the machines, policies and other names that the options take",
            {{"--json", "", "Print a list of names for each option"}},
            list};
}

} // namespace nearfar::cli
