#include "tests/bench/engine/peak.hpp"

#include <algorithm>
#include <chrono>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/engine/peak.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nearfar::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Peak timeMultiplyAdds() {
    constexpr int chains = 12, steps = 2'000'000;
    const hn::ScalableTag<double> d;
    volatile double unknown = 0.5;
    const auto factor = hn::Set(d, unknown);
    hn::Vec<decltype(d)> values[chains];
    for (auto& value : values)
        value = hn::Set(d, unknown);
    const auto start = std::chrono::steady_clock::now();
    for (int step = 0; step < steps; ++step) {
#pragma GCC unroll 12
        for (auto& value : values)
            value = hn::MulAdd(value, factor, factor);
    }
    for (const auto& value : values)
        unknown = hn::GetLane(value);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    return {hwy::TargetName(HWY_TARGET), 2.0 * chains * steps * static_cast<double>(hn::Lanes(d)) / time.count()};
}

} // namespace nearfar::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nearfar::bench {

HWY_EXPORT(timeMultiplyAdds);

Peak measurePeak() {
    Peak best;
    for (int run = 0; run < 20; ++run)
        best = std::ranges::max(best, HWY_DYNAMIC_DISPATCH(timeMultiplyAdds)(), {}, &Peak::gflops);
    return best;
}

} // namespace nearfar::bench
#endif
