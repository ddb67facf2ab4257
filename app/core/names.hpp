#pragma once

#include "engine/model/scenario_fields.hpp"
#include "policies/policies.hpp"

namespace nearfar {

/// Refuses a name that the setting's table lacks, without opening or running anything.
void checkName(const Assignment& assignment, const Policies& policies);

} // namespace nearfar
