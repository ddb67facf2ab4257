// bench_simulator speed              how fast the simulator is
// bench_simulator accuracy [M2L]     calibrates, then compares simulated with native times

#include "app/core/calibration/calibrate.hpp"
#include "app/core/calibration/probes.hpp"
#include "app/core/reproduce/eventify.hpp"
#include "app/core/sweep.hpp"
#include "engine/machine/load_machine.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace nearfar {
namespace {

template <class Work>
double secondsOf(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool report(std::string_view what, double value, double target, std::string_view unit) {
    fmt::print("{:<46} {:>7.2f} {:<2}  target {:g}{}\n", what, value, unit, target, value <= target ? "" : "  MISSED");
    return value <= target;
}

// Each time covers the whole experiment: particles, machine, tree, graph, plan and simulation.
bool speed() {
    const Policies policies = builtInPolicies();
    std::vector<double> times(21);
    std::ranges::generate(times, [&] { return secondsOf([&] { runExperiment(eventifyScenario(), policies); }); });
    bool met = report("the published experiment, median of 21", 1e3 * probe::median(times), 40, "ms");

    const std::vector<Assignment> lists{
        {"threads", "1:48"}, {"pinning", "none,equal,compact"}, {"stealing", "any,prefer-local,local-only"}};
    const Sweep sweep(eventifyScenario(), lists);
    met &= report(fmt::format("a sweep of {} such runs", sweep.size()),
                  secondsOf([&] { runSweep(sweep, policies, [](std::size_t, const Run&) {}); }), 20, "s");

    for (const char* shape : {"uniform", "plummer"}) {
        const Scenario large{.generate = shape, .count = 1'000'000, .machine = "numascale"};
        met &= report(fmt::format("a million particles, {}, 1,728 cores", shape),
                      secondsOf([&] { runExperiment(large, policies); }), 10, "s");
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return report("peak memory", static_cast<double>(usage.ru_maxrss) * 1024 / 1e9, 2, "GB") && met;
}

/// Calibration runs 40,000 uniform and Plummer particles at tolerances; none of these sizes or orders.
std::vector<Scenario> unseenCases() {
    return {
        {.generate = "sphere", .count = 20'000, .order = 4},
        {.generate = "sphere", .count = 100'000, .order = 9},
        {.generate = "sphere", .count = 10'000, .order = 25},
        {.generate = "lattice", .count = 27'000, .order = 6},
        {.generate = "lattice", .count = 64'000, .order = 12},
        {.generate = "salt", .count = 8'000, .order = 16},
        {.generate = "salt", .count = 125'000, .order = 2},
        {.generate = "uniform", .count = 5'000, .order = 8},
        {.generate = "uniform", .count = 200'000, .tolerance = 1e-4},
        {.generate = "plummer", .count = 15'000, .order = 20},
        {.generate = "plummer", .count = 100'000, .tolerance = 1e-2},
        {.generate = "sphere", .count = 60'000, .tolerance = 1e-5},
    };
}

bool accuracy(const std::string& m2l) {
    Warnings warnings;
    Machine host = loadMachine({}, warnings);
    bool met = report("calibration", secondsOf([&] { host = calibrate(host, warnings, [](auto, auto) {}); }), 20, "s");
    const Policies policies = builtInPolicies();
    std::vector<double> errors;
    for (Scenario scenario : unseenCases())
        for (const int threads : {1, 2}) {
            scenario.m2l = m2l;
            scenario.threads = threads;
            scenario.repeat = 5;
            const Particles particles = loadParticles(scenario, warnings);
            const auto runAs = [&](const char* mode) {
                scenario.mode = mode;
                return runExperiment(scenario, particles, host, policies);
            };
            const Run native = runAs("native"), simulated = runAs("simulated");
            const double measured = probe::median(native.repetitionSeconds),
                         predicted = probe::median(simulated.repetitionSeconds);
            errors.push_back(100 * std::abs(predicted / measured - 1));
            fmt::print("{:<8} {:>7} particles, {} threads: native {:>7.2f} ms at order {:>2}, simulated {:>7.2f} ms at "
                       "order {:>2}, {:+.0f}%\n",
                       scenario.generate, scenario.count, threads, 1e3 * measured, native.result.order, 1e3 * predicted,
                       simulated.result.order, 100 * (predicted / measured - 1));
        }
    met &= report("median error", probe::median(errors), 10, "%");
    return report("worst error", std::ranges::max(errors), 25, "%") && met;
}

} // namespace
} // namespace nearfar

int main(int argc, char** argv) try {
    const std::string_view mode = argc > 1 ? argv[1] : "";
    if (mode == "speed")
        return nearfar::speed() ? 0 : 1;
    if (mode == "accuracy")
        return nearfar::accuracy(argc > 2 ? argv[2] : "gather") ? 0 : 1;
    throw nearfar::InputError("no benchmark was named", "give speed or accuracy");
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
