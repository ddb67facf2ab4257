#pragma once

#include "engine/model/step.hpp"

namespace nearfar {

struct CriticalPath {
    std::vector<TaskId> tasks; ///< First to last.
    Nanoseconds length = 0;    ///< The sum of their recorded durations, without the scheduler's time between them.
};

/// The longest chain through the graph, by recorded durations.
CriticalPath criticalPath(const Step& step);

} // namespace nearfar
