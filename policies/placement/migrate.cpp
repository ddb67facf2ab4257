#include "policies/placement/placement.hpp"

namespace nearfar::placement {

void migrate(const Setting& setting, const TaskGraph& graph, Plan& plan) {
    owner(setting, graph, plan);
    plan.paging = Paging::migrated;
}

} // namespace nearfar::placement
