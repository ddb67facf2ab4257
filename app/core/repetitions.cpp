#include "app/core/repetitions.hpp"

#include "engine/machine/host_memory.hpp"

#include <fmt/core.h>

#include <map>

namespace nearfar {

Trace repeatAfter(Trace first, Run& run, const std::function<Trace(std::uint64_t)>& once, const Progress& progress) {
    const auto count = static_cast<std::size_t>(run.scenario.repeat);
    // The quantile is the fastest of the slowest quarter, so no other trace need be kept.
    const std::size_t kept = count - (3 * count + 3) / 4 + 1;
    if (count > 1)
        requireMemory(kept * first.records.size() * sizeof(TaskRecord), fmt::format("recording {} repetitions", count));
    std::multimap<Nanoseconds, Trace> slowest;
    const auto note = [&](Trace trace) {
        const Nanoseconds duration = trace.duration;
        run.repetitionSeconds.push_back(static_cast<double>(duration) / 1e9);
        slowest.emplace(duration, std::move(trace));
        if (slowest.size() > kept)
            slowest.erase(slowest.begin());
    };
    note(std::move(first));
    for (std::size_t done = 1; done < count; ++done) {
        progress("repeating", 0.5 + 0.5 * static_cast<double>(done) / static_cast<double>(count));
        note(once(run.scenario.seed + done));
    }
    return std::move(slowest.begin()->second);
}

} // namespace nearfar
