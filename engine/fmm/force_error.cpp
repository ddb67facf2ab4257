#include "engine/fmm/force_error.hpp"

#include "engine/fmm/chunks.hpp"
#include "engine/fmm/sample.hpp"

namespace nearfar::fmm {
namespace {

/// Columns of coordinates and charges, in Units.
template <class Index>
LeafParticles<double> fill(std::vector<double>& columns, const Problem& problem, std::size_t count,
                           const Index& indexOf) {
    const Particles& particles = problem.particles;
    columns.resize(columnCount<double> * count);
    for (std::size_t row = 0; row < count; ++row) {
        const std::size_t i = indexOf(row);
        columns[columnX * count + row] = particles.x[i] * problem.units.perLength;
        columns[columnY * count + row] = particles.y[i] * problem.units.perLength;
        columns[columnZ * count + row] = particles.z[i] * problem.units.perLength;
        columns[columnQ * count + row] = particles.q[i] * problem.units.perCharge;
    }
    return {columns.data(), static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(count)};
}

/// The columns of LeafFields for the sample, in Units.
std::vector<double> directFields(const Problem& problem, const Draws& sample, const ParallelFor& parallelFor) {
    std::vector<double> targetColumns;
    const auto targets =
        fill(targetColumns, problem, sample.size(), [&](std::size_t row) { return sample[row].particle; });
    const OperatorsFactory<double> makeOperators = coulombOperators<double>(0);
    const auto sumOver = [&](std::size_t begin, std::size_t end) {
        constexpr std::size_t sourcesAtOnce = 1536;
        const auto operators = makeOperators();
        std::vector<double> sums(fieldColumnCount * sample.size()), sourceColumns;
        for (std::size_t first = begin; first < end; first += sourcesAtOnce) {
            const auto sources = fill(sourceColumns, problem, std::min(sourcesAtOnce, end - first),
                                      [&](std::size_t row) { return first + row; });
            operators->p2p({&sources, 1}, targets, {sums.data(), targets.count, targets.count});
        }
        return sums;
    };
    std::vector<double> sums(fieldColumnCount * sample.size());
    for (const auto& part : Chunks(problem.particles.size(), particlesPerChunk).map(parallelFor, sumOver))
        std::ranges::transform(sums, part, sums.begin(), std::plus());
    return sums;
}

} // namespace

double sampleForceError(const Problem& problem, const FieldKernel& kernel, const Fields& fields, const Totals& totals,
                        const ParallelFor& parallelFor) {
    if (!std::isfinite(totals.squaredForces))
        return totals.squaredForces;
    if (totals.squaredCharges == 0)
        return 0;
    const Draws sample = drawParticles(problem, fields, totals, kernel.moments(), parallelFor);
    const std::vector<double> exact = directFields(problem, sample, parallelFor);
    const Units& units = problem.units;
    const double perField = units.perCharge / units.perLength / units.perLength;
    double squaredErrors = 0, squaredExact = 0;
    for (std::size_t row = 0; row < sample.size(); ++row) {
        const auto [i, standsFor] = sample[row];
        const double charge = problem.particles.q[i] * units.perCharge;
        const std::array found{fields.ex[i], fields.ey[i], fields.ez[i]};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double force = charge * exact[(axis + 1) * sample.size() + row];
            const double error = charge * found[axis] * perField - force;
            squaredErrors += standsFor * error * error;
            squaredExact += standsFor * force * force;
        }
    }
    // The computed forces of all particles give the better rms, unless they are largely wrong.
    const bool trustworthy = squaredErrors < 0.01 * totals.squaredForces || squaredExact == 0;
    return squaredErrors == 0 ? 0 : std::sqrt(squaredErrors / (trustworthy ? totals.squaredForces : squaredExact));
}

} // namespace nearfar::fmm
