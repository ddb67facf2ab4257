#include "policies/placement/placement.hpp"

namespace nearfar::placement {

void firstTouch(const Setting& setting, const TaskGraph& graph, Plan& plan) {
    owner(setting, graph, plan);
    plan.paging = Paging::firstTouch;
}

} // namespace nearfar::placement
