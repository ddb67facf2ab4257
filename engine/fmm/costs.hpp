#pragma once

#include "engine/fmm/settings.hpp"

#include <cstddef>

namespace nearfar::fmm {

/// What each operator costs for one box, in the unit of Task::flops.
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
    int order_;
    double perOperation_;
};

} // namespace nearfar::fmm
