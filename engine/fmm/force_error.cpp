#include "engine/fmm/force_error.hpp"

#include "engine/fmm/chunks.hpp"
#include "engine/fmm/operators.hpp"
#include "engine/model/random.hpp"

// At a high order a few particles in the corners of boxes hold most of the error, and an even sample misses them.
// So particles are drawn with a chance that follows their likely error, and each counts for the inverse of its chance.
namespace nearfar::fmm {
namespace {

struct Draw {
    std::uint32_t particle = 0;
    double standsFor = 1; ///< How many particles like it there are.
};

using Draws = std::vector<Draw>;

/// Systematic sampling: takes an item each time that the running sum of chances passes a whole number.
class Sampler {
public:
    explicit Sampler(std::uint64_t seed) : random_(seed), untilNext_(random_.unit()) {}

    void offer(Draw draw, double chance) {
        if (chance >= 1) {
            draws_.push_back(draw);
        } else if ((untilNext_ -= chance) < 0) {
            // Steps of varying length, whose mean is 1, keep the sample from locking on to a lattice.
            untilNext_ += 0.75 + 0.5 * random_.unit();
            draws_.push_back({draw.particle, draw.standsFor / chance});
        }
    }

    Draws take() && { return std::move(draws_); }

private:
    Random random_;
    double untilNext_;
    Draws draws_;
};

/// Many particles, favouring large charges and large forces, which is cheap to know for all of them.
Draws drawCandidates(const Problem& problem, const Fields& fields, const Totals& totals, double count,
                     const ParallelFor& parallelFor) {
    const Particles& particles = problem.particles;
    const double byCharge = 0.9 * count / totals.squaredCharges;
    const double byForce = totals.squaredForces > 0 ? 0.1 * count / totals.squaredForces : 0;
    const auto drawFrom = [&](std::size_t begin, std::size_t end) {
        Sampler sampler(begin);
        for (std::size_t i = begin; i < end; ++i) {
            const double charge = particles.q[i] * problem.units.perCharge;
            sampler.offer({static_cast<std::uint32_t>(i)},
                          byCharge * charge * charge + byForce * squaredForce(particles, fields, problem.units, i));
        }
        return std::move(sampler).take();
    };
    Draws candidates;
    for (const Draws& part : Chunks(particles.size(), particlesPerChunk).map(parallelFor, drawFrom))
        candidates.insert(candidates.end(), part.begin(), part.end());
    return candidates;
}

/// A guess at the squared error of the field that truncation leaves at a point, up to a constant.
double likelyTruncation(const Problem& problem, const Point& point) {
    const Octree& octree = problem.tree.octree;
    const Point inRoot{(point[0] - octree.corner[0]) / octree.size, (point[1] - octree.corner[1]) / octree.size,
                       (point[2] - octree.corner[2]) / octree.size};
    double sum = 0;
    for (const Box* parent = octree.boxes.data(); !parent->isLeaf();) {
        const auto cells = static_cast<double>(2U << parent->level);
        const Box* box = nullptr;
        double squared = std::numeric_limits<double>::infinity(); // From the box's centre, in its sides.
        for (const Box& child : std::span(octree.boxes).subspan(parent->firstChild, parent->childCount)) {
            const auto along = [&](int axis) { return inRoot[axis] * cells - (child.cell[axis] + 0.5); };
            const double toChild = along(0) * along(0) + along(1) * along(1) + along(2) * along(2);
            box = toChild < squared ? &child : box;
            squared = std::min(squared, toChild);
        }
        // Half of the true exponent: the sources' own corners spread the error over all of a box.
        if (box->level >= 2)
            sum += std::pow(squared / 0.75, 0.5 * problem.settings.order) * parent->particleCount * cells * cells *
                   cells * cells;
        parent = box;
    }
    return sum;
}

Draws drawSample(const Problem& problem, const Fields& fields, const Draws& candidates, double count,
                 const ParallelFor& parallelFor) {
    const Particles& particles = problem.particles;
    using Shares = std::array<double, 3>; // By truncation, by charge alone, and by force, which rounding follows.
    constexpr Shares mixture{0.7, 0.2, 0.1};
    std::vector<Shares> weights(candidates.size());
    Chunks(candidates.size(), 256).each(parallelFor, [&](std::size_t, std::size_t begin, std::size_t end) {
        for (std::size_t k = begin; k < end; ++k) {
            const auto [i, standsFor] = candidates[k];
            const double charge = particles.q[i] * problem.units.perCharge, byCharge = standsFor * charge * charge;
            weights[k] = {byCharge * likelyTruncation(problem, {particles.x[i], particles.y[i], particles.z[i]}),
                          byCharge, standsFor * squaredForce(particles, fields, problem.units, i)};
        }
    });
    Shares sums{};
    for (const Shares& weight : weights)
        for (std::size_t part = 0; part < sums.size(); ++part)
            sums[part] += weight[part];
    Sampler sampler(1);
    for (std::size_t k = 0; k < candidates.size(); ++k) {
        double share = 0;
        for (std::size_t part = 0; part < sums.size(); ++part)
            share += mixture[part] * (sums[part] > 0 ? weights[k][part] / sums[part] : 1.0 / candidates.size());
        sampler.offer(candidates[k], count * share);
    }
    return std::move(sampler).take();
}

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

/// A high order leaves a more uneven error, and takes long enough to pay for a larger sample.
double sampleSize(const Problem& problem) {
    constexpr double cheapPairs = 4e6;
    return std::max(32.0 + 8 * problem.settings.order, cheapPairs / static_cast<double>(problem.particles.size()));
}

Draws drawParticles(const Problem& problem, const Fields& fields, const Totals& totals,
                    const ParallelFor& parallelFor) {
    const double count = sampleSize(problem);
    if (count < static_cast<double>(problem.particles.size())) {
        constexpr double candidatesPerDraw = 48;
        const Draws candidates = drawCandidates(problem, fields, totals, candidatesPerDraw * count, parallelFor);
        return drawSample(problem, fields, candidates, count, parallelFor);
    }
    Draws all(problem.particles.size());
    for (std::uint32_t i = 0; i < all.size(); ++i)
        all[i].particle = i;
    return all;
}

} // namespace

double sampleForceError(const Problem& problem, const Fields& fields, const Totals& totals,
                        const ParallelFor& parallelFor) {
    if (!std::isfinite(totals.squaredForces))
        return totals.squaredForces;
    if (totals.squaredCharges == 0)
        return 0;
    const Draws sample = drawParticles(problem, fields, totals, parallelFor);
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
