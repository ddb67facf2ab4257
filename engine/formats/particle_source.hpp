#pragma once

#include "engine/model/errors.hpp"
#include "engine/model/particles.hpp"

#include <optional>

namespace nearfar {

/// What the reader of a particle format is given.
struct ParticleSource {
    std::string_view name, text;
    std::optional<double> charge; ///< For files that have none.
    bool formatWasNamed = false;  ///< By the user, so the reader need not doubt it.
    Warnings& warnings;

    [[noreturn]] void refuse(std::size_t line, std::string_view cause, std::string_view remedy) const {
        throw InputError(name, line, cause, remedy);
    }
    /// `value` is what `cell` was parsed to. Refuses all but a finite number.
    double finite(std::optional<double> value, std::size_t line, std::string_view quantity,
                  std::string_view cell) const;
    /// Refuses a count beyond the limit.
    void checkCount(std::size_t count) const;
};

Particles readPqr(const ParticleSource& source);
Particles readTable(const ParticleSource& source);

} // namespace nearfar
