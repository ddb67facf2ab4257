#pragma once

#include "engine/analysis/critical_path.hpp"
#include "engine/analysis/summary.hpp"
#include "viz/models/graph_model.hpp"
#include "viz/models/matrix_model.hpp"
#include "viz/models/octree_model.hpp"
#include "viz/models/timeline_model.hpp"

#include <future>
#include <memory>

namespace nearfar::viz {

/// A run with all that the figures derive from it. Making one walks every task, so the window does it on another
/// thread; drawing one does not.
struct Exhibit {
    explicit Exhibit(Run finished);

    const TrafficLog& traffic(CountedPer unit) const { return unit == CountedPer::node ? nodeTraffic : coreTraffic; }

    Run run;

private:
    std::future<TimelineModel> timelineUnderWay_;

public:
    Summary summary;
    GraphModel graph;
    TrafficLog nodeTraffic, coreTraffic;
    MatrixModel nodeMatrix;
    OctreeModel octree;
    CriticalPath criticalPath;
    TimelineModel timeline;

private:
    Exhibit(Run&& finished, RunTransfers transfers);
};

} // namespace nearfar::viz
