#include "engine/fmm/costs.hpp"

namespace nearfar::fmm {
namespace {

/// The pairs of degree and non-negative index up to an order.
double harmonics(int order) {
    return (order + 1) * (order + 2) / 2.0;
}

// Four swaps of axes, four turns about z, two scalings and the shift along z.
double translation(int order) {
    double flops = 0;
    for (int n = 0; n <= order; ++n)
        flops += 4 * 2 * (n * n + n + 1) + 4 * 6 * n + 2 * (2 * n + 1) + 2 * (n * n + (n + 1) * (n + 1));
    return flops;
}

} // namespace

Costs::Costs(const Settings& settings)
    : order_(settings.order), perOperation_(settings.precision == Precision::single ? 0.5 : 1) {}

double Costs::p2m(std::size_t particles) const {
    return perOperation_ * static_cast<double>(particles) * (12 + 9 * harmonics(order_));
}

double Costs::m2m(std::size_t children) const {
    return static_cast<double>(children) * m2l(order_);
}

double Costs::m2l(int order) const {
    return perOperation_ * (20 + translation(order));
}

double Costs::l2l() const {
    return m2l(order_);
}

double Costs::l2p(std::size_t particles) const {
    return perOperation_ * static_cast<double>(particles) * (24 + 19 * harmonics(order_));
}

double Costs::p2p(std::size_t targets, std::size_t sources) const {
    return perOperation_ * 28 * static_cast<double>(targets) * static_cast<double>(sources);
}

} // namespace nearfar::fmm
