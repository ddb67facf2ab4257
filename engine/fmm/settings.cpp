#include "engine/fmm/settings.hpp"

#include <algorithm>
#include <cmath>

namespace nearfar::fmm {

// The error at order p falls like (reach / distance)^p, so this order gives every partner the error of the nearest.
int Settings::orderAt(std::int64_t squaredDistance) const {
    if (!graded)
        return order;
    constexpr double reach = 0.8;
    const double nearest = ws + 1;
    const double distance = std::max(nearest, std::sqrt(static_cast<double>(squaredDistance)));
    const double needed = order * std::log(nearest / reach) / std::log(distance / reach);
    return std::clamp(static_cast<int>(std::ceil(needed - 1e-9)), std::min(order, 2), order);
}

} // namespace nearfar::fmm
