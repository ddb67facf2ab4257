#pragma once

#include "engine/analysis/critical_path.hpp"
#include "engine/analysis/summary.hpp"
#include "viz/models/graph_model.hpp"
#include "viz/models/matrix_model.hpp"
#include "viz/models/octree_model.hpp"
#include "viz/models/timeline_model.hpp"

#include <memory>

namespace nearfar::viz {

/// A run with all that the figures derive from it. Making one walks every task, so the window does it on another
/// thread; drawing one does not.
struct Exhibit {
    explicit Exhibit(Run finished) : Exhibit(std::move(finished), {}) {}

    const TrafficLog& traffic(CountedPer unit) const { return unit == CountedPer::node ? nodeTraffic : coreTraffic; }

    Run run;
    Summary summary;
    TimelineModel timeline;
    GraphModel graph;
    TrafficLog nodeTraffic, coreTraffic;
    MatrixModel nodeMatrix;
    OctreeModel octree;
    CriticalPath criticalPath;

private:
    /// The summary fills `transfers`, for the models after it.
    Exhibit(Run&& finished, RunTransfers transfers)
        : run(std::move(finished)), summary(summarize(run, &transfers)), timeline(run), graph(run, transfers),
          nodeTraffic(run, transfers, CountedPer::node), coreTraffic(run, transfers, CountedPer::core),
          nodeMatrix(run.machine, nodeTraffic, Measure::bytes), octree(run),
          criticalPath(nearfar::criticalPath(run.steps.back())) {}
};

} // namespace nearfar::viz
