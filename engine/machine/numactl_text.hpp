#pragma once

#include "engine/model/machine.hpp"

#include <string_view>

namespace nearfar {

bool looksLikeNumactl(const std::string& text);

/// What `numactl --hardware` printed, with any prompts or notes around it. It shows no SMT, so each CPU is a core.
/// Without costs.
Machine readNumactl(const std::string& text, std::string_view file);

} // namespace nearfar
