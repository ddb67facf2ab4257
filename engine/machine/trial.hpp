#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace nearfar {

struct Trial {
    enum class Outcome { succeeded, failed, tooSlow };
    Outcome outcome = Outcome::succeeded;
    std::string firstMessage; ///< The first line that it wrote to standard error.
};

/// Calls `attempt` in a child process, which may crash and is ended after `budget` of CPU time.
Trial tryInChild(const std::function<bool()>& attempt, std::chrono::milliseconds budget);

} // namespace nearfar
