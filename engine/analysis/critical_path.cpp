#include "engine/analysis/critical_path.hpp"

#include <algorithm>

namespace nearfar {

CriticalPath criticalPath(const Step& step) {
    const std::vector<TaskRecord>& records = step.trace.records;
    if (records.empty())
        return {};
    // Every edge leads to a higher id, so one pass backwards finds the longest chain that starts at each task.
    std::vector<Nanoseconds> onward(records.size());
    const auto onwardFrom = [&](TaskId task) { return onward[task]; };
    for (auto task = static_cast<TaskId>(records.size()); task-- > 0;) {
        for (const TaskId successor : step.graph.successors[task])
            onward[task] = std::max(onward[task], onward[successor]);
        onward[task] += records[task].end - records[task].start;
    }
    const auto first = std::ranges::max_element(onward);
    CriticalPath path{{static_cast<TaskId>(first - onward.begin())}, *first};
    while (!step.graph.successors[path.tasks.back()].empty())
        path.tasks.push_back(std::ranges::max(step.graph.successors[path.tasks.back()], {}, onwardFrom));
    return path;
}

} // namespace nearfar
