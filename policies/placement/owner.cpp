#include "policies/placement/placement.hpp"

#include "engine/model/planned_pages.hpp"

namespace nearfar::placement {

void owner(const Setting& setting, const TaskGraph& /*graph*/, Plan& plan) {
    plan.paging = Paging::bound;
    homeNearOwners(setting.machine, nodesWithMemory(setting.machine), plan);
}

} // namespace nearfar::placement
