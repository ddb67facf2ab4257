#include "viz/models/exhibit.hpp"

namespace nearfar::viz {

Exhibit::Exhibit(Run finished) : Exhibit(std::move(finished), {}) {}

/// The summary fills `transfers` for the models after it, while a second thread sorts the timeline.
Exhibit::Exhibit(Run&& finished, RunTransfers transfers)
    : run(std::move(finished)),
      timelineUnderWay_(std::async(std::launch::async, [this] { return TimelineModel(run); })),
      summary(summarize(run, &transfers)), graph(run, transfers), nodeTraffic(run, transfers, CountedPer::node),
      coreTraffic(run, transfers, CountedPer::core), nodeMatrix(run.machine, nodeTraffic, Measure::bytes), octree(run),
      criticalPath(nearfar::criticalPath(run.steps.back())), timeline(timelineUnderWay_.get()) {}

} // namespace nearfar::viz
