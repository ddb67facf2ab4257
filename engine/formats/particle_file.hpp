#pragma once

#include "engine/model/choice.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/memory_budget.hpp"
#include "engine/model/particles.hpp"
#include "engine/model/scenario.hpp"

namespace nearfar {

/// Reads the scenario's `input`, following its `format`, `atomStyle` and `charge`. Of a long trajectory little more
/// than the first frame is brought into memory.
Particles readParticles(const Scenario& scenario, Warnings& warnings, MemoryBudget budget = {});

/// The same for a caller that already holds the file's bytes.
Particles parseParticles(std::string_view bytes, const Scenario& scenario, Warnings& warnings,
                         MemoryBudget budget = {});

/// The values of `format`.
std::vector<Choice> formatChoices();

} // namespace nearfar
