#pragma once

#include "app/core/reproduce/study.hpp"

namespace nearfar {

/// The experiment of resources/scenarios/eventify.toml.
Scenario eventifyScenario();

/// Sweeps it over the paper's machines, policies and thread counts.
std::vector<Figure> eventifyFigures(const Timer& timer, const Progress& progress);

} // namespace nearfar
