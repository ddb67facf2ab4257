#pragma once

#include "engine/fmm/moments.hpp"
#include "engine/fmm/problem.hpp"
#include "engine/fmm/totals.hpp"

namespace nearfar::fmm {

struct Draw {
    std::uint32_t particle = 0;
    double standsFor = 1; ///< How many particles like it there are.
};

using Draws = std::vector<Draw>;

/// The particles to compare with the direct sum. At a high order a few hold most of the error, and an even sample
/// misses them, so each is drawn with a chance that follows its likely error.
Draws drawParticles(const Problem& problem, const Fields& fields, const Totals& totals,
                    std::span<const Moments> moments, const ParallelFor& parallelFor);

} // namespace nearfar::fmm
