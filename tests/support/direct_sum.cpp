#include "tests/support/direct_sum.hpp"

#include <algorithm>
#include <cmath>

namespace nearfar::test {
namespace {

long double squared(long double value) {
    return value * value;
}

double rootOfRatio(long double errors, long double values) {
    return errors == 0 ? 0 : static_cast<double>(std::sqrt(errors / values));
}

} // namespace

DirectSum::DirectSum(const Particles& particles, std::size_t rows)
    : charges_(particles.q), rows_(std::min(rows, particles.size())) {
    for (std::size_t k = 0; k < rows_.size(); ++k) {
        const std::size_t i = k * particles.size() / rows_.size();
        Row row{i};
        for (std::size_t j = 0; j < particles.size(); ++j) {
            const double x = particles.x[i] - particles.x[j], y = particles.y[i] - particles.y[j],
                         z = particles.z[i] - particles.z[j];
            const double square = x * x + y * y + z * z;
            if (square == 0)
                continue;
            const double potential = particles.q[j] / std::sqrt(square), strength = potential / square;
            row.potential += potential;
            row.field = {row.field[0] + strength * x, row.field[1] + strength * y, row.field[2] + strength * z};
        }
        rows_[k] = row;
    }
}

double DirectSum::forceError(const Fields& fields) const {
    long double errors = 0, forces = 0;
    for (const auto& [i, potential, field] : rows_)
        errors += squared(charges_[i]) * (squared(fields.ex[i] - field[0]) + squared(fields.ey[i] - field[1]) +
                                          squared(fields.ez[i] - field[2]));
    for (std::size_t i = 0; i < charges_.size(); ++i)
        forces += squared(charges_[i]) * (squared(fields.ex[i]) + squared(fields.ey[i]) + squared(fields.ez[i]));
    return rootOfRatio(errors * charges_.size(), forces * rows_.size());
}

double DirectSum::potentialError(const Fields& fields) const {
    long double errors = 0, potentials = 0;
    for (const Row& row : rows_) {
        errors += squared(fields.potential[row.index] - row.potential);
        potentials += squared(row.potential);
    }
    return rootOfRatio(errors, potentials);
}

} // namespace nearfar::test
