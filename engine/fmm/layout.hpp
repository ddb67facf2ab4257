#pragma once

#include "engine/fmm/tiling.hpp"

namespace nearfar::fmm {

/// What a tile's blocks hold.
enum class Content : std::uint8_t {
    particles,  ///< A column of the working precision for each of Column, over the tile's leaves.
    fields,     ///< A column of doubles for each of potential, ex, ey and ez.
    multipoles, ///< Settings::coefficients() numbers for each box.
    locals,
};
inline constexpr std::size_t contentCount = 4;

/// In single precision a coordinate is the sum of two numbers, so that close pairs keep their distance.
enum Column : std::uint8_t { columnX, columnY, columnZ, columnQ, columnXLow, columnYLow, columnZLow };

template <class Real>
inline constexpr std::size_t columnCount = sizeof(Real) == sizeof(float) ? 7 : 4;

inline constexpr std::size_t fieldColumnCount = 4;

inline std::uint64_t bytesOf(Content content, const Tile& tile, const Settings& settings) {
    const bool single = settings.precision == Precision::single;
    const std::uint64_t realBytes = single ? sizeof(float) : sizeof(double);
    switch (content) {
    case Content::particles:
        return tile.leafParticles * realBytes * (single ? columnCount<float> : columnCount<double>);
    case Content::fields:
        return tile.leafParticles * sizeof(double) * fieldColumnCount;
    default:
        return realBytes * tile.boxCount() * settings.coefficients();
    }
}

} // namespace nearfar::fmm
