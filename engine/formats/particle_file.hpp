#pragma once

#include "engine/model/choice.hpp"
#include "engine/model/errors.hpp"
#include "engine/model/particles.hpp"
#include "engine/model/scenario.hpp"

namespace nearfar {

/// Reads the scenario's `input`, following its `format` and `charge`.
Particles readParticles(const Scenario& scenario, Warnings& warnings);

/// The same for a caller that already holds the file's bytes.
Particles parseParticles(std::string_view bytes, const Scenario& scenario, Warnings& warnings);

/// The values of `format`.
std::vector<Choice> formatChoices();

} // namespace nearfar
