#include "policies/placement/placement.hpp"

#include "engine/model/planned_pages.hpp"

namespace nearfar::placement {

void serial(const Setting& setting, const TaskGraph& graph, Plan& plan) {
    plan.paging = Paging::serialTouch;
    plan.blockHome.assign(graph.blocks.size(),
                          nearestOf(setting.machine, nodesWithMemory(setting.machine), plan.seats.front().node));
}

} // namespace nearfar::placement
