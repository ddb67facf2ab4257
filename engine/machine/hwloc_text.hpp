#pragma once

#include "engine/model/machine.hpp"

#include <string_view>

namespace nearfar {

/// The allowed part of a topology that `lstopo` saved. Without costs.
Machine readHwlocXml(const std::string& xml, std::string_view file);

/// A description such as "pack:2 numa:1 core:4 pu:2". Without costs.
Machine readSynthetic(const std::string& description);

} // namespace nearfar
