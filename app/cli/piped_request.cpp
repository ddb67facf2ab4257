#include "app/cli/piped_request.hpp"

#include "app/cli/scenario_options.hpp"
#include "engine/formats/files.hpp"

#include <unistd.h>

#include <iostream>
#include <thread>

namespace nearfar::cli {

bool isPiped(const Arguments& arguments) {
    return arguments.value(scenarioArgument) == "-";
}

Request receiveRequest(const Arguments& arguments, Console& console) {
    console.version(NEARFAR_VERSION);
    if (isatty(STDIN_FILENO) != 0 || !givenAssignments(arguments).empty())
        throw InputError("the scenario '-' takes all its settings from nearfar-gui",
                         "name a scenario file, or leave out the '-'");
    return readRequest(std::cin);
}

void exitWhenInputCloses() {
    std::thread([] {
        for (char ignored = 0;;)
            if (const ssize_t count = read(STDIN_FILENO, &ignored, 1); count == 0 || (count < 0 && errno != EINTR)) {
                removeUnfinishedFiles();
                std::_Exit(1);
            }
    }).detach();
}

Request requestWithLists(const Arguments& arguments, Console& console) {
    if (!isPiped(arguments))
        return {.scenario = baseScenario(arguments, builtInPolicies()), .lists = givenAssignments(arguments)};
    Request request = receiveRequest(arguments, console);
    exitWhenInputCloses();
    return request;
}

} // namespace nearfar::cli
