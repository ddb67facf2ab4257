#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace nearfar {

/// A file under resources/, compiled into the programs.
struct Resource {
    std::string_view path; ///< Such as "scenarios/eventify.toml".
    std::string_view content;
};

/// Sorted by path.
std::span<const Resource> resources();
std::optional<std::string_view> findResource(std::string_view path);

} // namespace nearfar
