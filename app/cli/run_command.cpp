#include "app/cli/commands.hpp"
#include "app/cli/scenario_options.hpp"
#include "app/core/experiment.hpp"
#include "app/core/names.hpp"
#include "engine/formats/files.hpp"
#include "engine/formats/particle_file.hpp"
#include "engine/formats/report.hpp"
#include "engine/formats/request.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/machine/load_machine.hpp"

#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <thread>

namespace nearfar::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view standardStream = "-";

/// The caller's end of the pipe closes when it cancels, and also when it dies or its ssh connection does.
void exitWhenInputCloses() {
    std::thread([] {
        for (char ignored = 0;;)
            if (const ssize_t count = read(STDIN_FILENO, &ignored, 1); count == 0 || (count < 0 && errno != EINTR)) {
                removeUnfinishedFiles();
                std::_Exit(1);
            }
    }).detach();
}

Request requestOf(const Arguments& arguments, const Policies& policies) {
    const std::vector<Assignment> options = givenAssignments(arguments);
    for (const Assignment& option : options)
        checkName(option, policies);
    if (arguments.value(scenarioArgument) != standardStream)
        return {.scenario = withAssignments(baseScenario(arguments, policies), options)};

    if (isatty(STDIN_FILENO) != 0 || !options.empty())
        throw InputError("`run -` takes all its settings from nearfar-gui",
                         "name a scenario file, or leave out the '-'");
    Request request = readRequest(std::cin);
    exitWhenInputCloses();
    return request;
}

bool isSameFile(const std::string& one, const std::string& other) {
    std::error_code ignored;
    const fs::path file = fs::weakly_canonical(fs::absolute(one, ignored), ignored);
    return !file.empty() && !fs::is_other(file, ignored) &&
           file == fs::weakly_canonical(fs::absolute(other, ignored), ignored);
}

/// Finds before the run what would make it a waste, or would destroy one of its own files.
void checkOutputs(const Arguments& arguments, const Scenario& scenario) {
    if (arguments.has("--results") && isSimulated(scenario))
        throw InputError("--results needs a native run, because a simulated one computes no potentials",
                         "leave it out, or give --machine host --mode native");
    if (arguments.value("--save") == standardStream && arguments.value("--results") == standardStream)
        throw InputError("--save and --results both name standard output", "give a file to one of them");
    if (arguments.value("--save") == standardStream && isatty(STDOUT_FILENO) != 0)
        throw InputError("--save - would print binary data on the terminal", "redirect it, or name a file");

    std::vector<std::string> taken{scenario.input, scenario.machine, arguments.value(scenarioArgument).value_or("")};
    for (const char* option : {"--results", "--save"}) {
        const std::optional<std::string> path = arguments.value(option);
        if (!path || path == standardStream)
            continue;
        checkWritable(*path);
        for (const std::string& other : taken)
            if (isSameFile(*path, other))
                throw InputError(*path, 0, std::string(option) + " would replace another file of this run",
                                 "choose another name");
        taken.push_back(*path);
    }
}

Run perform(Request request, const Policies& policies, const Progress& progress) {
    const Scenario& scenario = request.scenario;
    if (!request.inputBytes && !request.particles && !request.machine)
        return runExperiment(scenario, policies, progress);

    checkNames(scenario, policies);
    Warnings warnings;
    if (!request.machine)
        request.machine = loadMachine(scenario, warnings);
    if (!request.particles)
        request.particles = request.inputBytes ? parseParticles(*request.inputBytes, scenario, warnings)
                                               : loadParticles(scenario, warnings);
    request.inputBytes.reset();
    Run run = runExperiment(scenario, std::move(*request.particles), std::move(*request.machine), policies, progress);
    run.warnings.insert(run.warnings.begin(), warnings.begin(), warnings.end());
    return run;
}

void report(const Run& run, const Arguments& arguments, Console& console) {
    console.warn(run.warnings);
    console.clearProgress();
    const std::optional<std::string> results = arguments.value("--results");
    const std::optional<std::string> save = arguments.value("--save");
    if (results)
        writeResults(results == standardStream ? "/dev/stdout" : *results, run);
    if (save == standardStream)
        console.print(encodeRun(run));
    else if (save)
        writeFile(*save, encodeRun(run));
    if (results != standardStream && save != standardStream)
        console.print(arguments.has("--json") ? runJson(run) : runText(run));
}

void run(const Arguments& arguments, Console& console) {
    const Policies policies = builtInPolicies();
    Request request = requestOf(arguments, policies);
    checkOutputs(arguments, request.scenario);
    const Progress progress = [&](std::string_view stage, double done) { console.progress(stage, done); };
    report(perform(std::move(request), policies, progress), arguments, console);
}

} // namespace

Command runCommand() {
    return {"run", "Run one experiment, natively or simulated",
            scenarioParameters("A TOML file of settings, which the options override",
                               {{"--json", "", "Print one JSON object in place of the summary"},
                                {"--results", "FILE", "Write each particle's potential, field and force as CSV"},
                                {"--save", "FILE", "Write the run as a .nearfar file; - is standard output"},
                                progressParameter()}),
            run};
}

} // namespace nearfar::cli
