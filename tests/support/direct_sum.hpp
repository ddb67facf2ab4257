#pragma once

#include "engine/model/particles.hpp"

#include <array>

namespace nearfar::test {

/// The potential and the field at some particles, from plain loops that share no code with the engine.
class DirectSum {
public:
    /// At `rows` evenly spaced particles, or at all if there are no more.
    explicit DirectSum(const Particles& particles, std::size_t rows = ~std::size_t{0});

    /// The rms error of the forces at the rows, over the rms force of all particles.
    double forceError(const Fields& fields) const;
    /// The rms error of the potentials over their rms, both at the rows.
    double potentialError(const Fields& fields) const;

private:
    struct Row {
        std::size_t index = 0;
        double potential = 0;
        std::array<double, 3> field{};
    };
    std::vector<double> charges_;
    std::vector<Row> rows_;
};

} // namespace nearfar::test
