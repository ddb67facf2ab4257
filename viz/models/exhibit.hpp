#pragma once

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
          nodeMatrix(MatrixModel::ofNodes(run.machine, summary.nodeBytes)), coreMatrix(MatrixModel::ofCores(run)),
          octree(run) {}

    Run run;
    Summary summary;
    TimelineModel timeline;
    GraphModel graph;
    MatrixModel nodeMatrix, coreMatrix;
    OctreeModel octree;
};

/// What all views show.
struct Shown {
    std::shared_ptr<const Exhibit> current;
    std::shared_ptr<const Exhibit> baseline; ///< An earlier run of the same problem, if there is one.
};

} // namespace nearfar::viz
