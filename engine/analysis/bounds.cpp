#include "engine/analysis/bounds.hpp"

#include "engine/analysis/critical_path.hpp"

namespace nearfar {

Bounds recordedBounds(const Run& run) {
    Bounds bounds;
    for (const Step& step : run.steps) {
        const Accounting& spent = step.trace.accounting;
        bounds.criticalPath += static_cast<double>(criticalPath(step).length) / 1e9;
        bounds.perfectBalance += (spent.compute + spent.localMemory + spent.remoteMemory + spent.scheduling) /
                                 static_cast<double>(step.plan.seats.size());
    }
    return bounds;
}

} // namespace nearfar
