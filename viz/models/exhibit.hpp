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
    explicit Exhibit(Run finished)
        : run(std::move(finished)), summary(summarize(run)), timeline(run), graph(run),
          nodeTraffic(run, CountedPer::node), coreTraffic(run, CountedPer::core),
          nodeMatrix(run.machine, nodeTraffic, Measure::bytes), octree(run),
          criticalPath(nearfar::criticalPath(run.steps.back())) {}

    const TrafficLog& traffic(CountedPer unit) const { return unit == CountedPer::node ? nodeTraffic : coreTraffic; }

    Run run;
    Summary summary;
    TimelineModel timeline;
    GraphModel graph;
    TrafficLog nodeTraffic, coreTraffic;
    MatrixModel nodeMatrix;
    OctreeModel octree;
    CriticalPath criticalPath;
};

} // namespace nearfar::viz
