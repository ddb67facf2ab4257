#include "resources/resources.hpp"

#include <array>

namespace nearfar {

std::span<const Resource> resources() {
    using namespace std::string_view_literals;
    static constexpr std::array all{
#include "resource_rows.inc"
    };
    return all;
}

std::optional<std::string_view> findResource(std::string_view path) {
    for (const Resource& resource : resources())
        if (resource.path == path)
            return resource.content;
    return std::nullopt;
}

} // namespace nearfar
