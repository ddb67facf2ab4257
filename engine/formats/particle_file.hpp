#pragma once

#include "engine/model/errors.hpp"
#include "engine/model/particles.hpp"
#include "engine/model/scenario.hpp"

namespace nearfar {

/// Reads the scenario's `input`, following its `format` and `charge`.
Particles readParticles(const Scenario& scenario, Warnings& warnings);

} // namespace nearfar
