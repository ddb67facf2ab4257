#pragma once

#include "engine/fmm/settings.hpp"

#include <cstddef>

namespace nearfar::fmm {

/// What each operator costs for one box, in the unit of Task::flops: its arithmetic, and its overheads as
/// the arithmetic that would take as long. One rate for each operator then holds for all orders and trees.
class Costs {
public:
    explicit Costs(const Settings& settings);

    double p2m(std::size_t particles) const;
    double m2m(std::size_t children) const;
    /// For one partner, translated at `order`.
    double m2l(int order) const;
    double l2l() const;
    double l2p(std::size_t particles) const;
    double p2p(std::size_t targets, std::size_t sources) const;

private:
    double translation(int order) const;
    double withOverheads(double bare, double overheads) const { return bareFlops_ ? bare : bare + overheads; }

    int order_;
    double perOperation_;
    bool graded_, bareFlops_;
};

} // namespace nearfar::fmm
