#pragma once

#include "engine/model/run.hpp"

#include <string>
#include <string_view>

namespace nearfar {

/// The bytes of a `.nearfar` file.
std::string encodeRun(const Run& run);
/// `name` is what an InputError calls the bytes.
Run decodeRun(std::string_view bytes, std::string_view name);

} // namespace nearfar
