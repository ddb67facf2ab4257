#include "engine/machine/topology.hpp"

#include <cstdlib>
#include <new>

namespace nearfar {

Topology newTopology() {
    hwloc_topology_t topology = nullptr;
    if (hwloc_topology_init(&topology) != 0)
        throw std::bad_alloc();
    return {topology, hwloc_topology_destroy};
}

Bitmap newBitmap() {
    Bitmap bitmap(hwloc_bitmap_alloc(), hwloc_bitmap_free);
    if (!bitmap)
        throw std::bad_alloc();
    return bitmap;
}

std::vector<int> membersOf(hwloc_const_bitmap_t bitmap) {
    std::vector<int> members;
    // The last member of an infinite set, which a damaged file can hold, is -1.
    const int last = hwloc_bitmap_last(bitmap);
    for (int member = -1; member < last;)
        members.push_back(member = hwloc_bitmap_next(bitmap, member));
    return members;
}

std::vector<std::string> hwlocOverrides() {
    std::vector<std::string> names;
    for (const char* name : {"HWLOC_XMLFILE", "HWLOC_SYNTHETIC", "HWLOC_FSROOT", "HWLOC_CPUID_PATH", "HWLOC_COMPONENTS",
                             "HWLOC_THISSYSTEM", "HWLOC_THISSYSTEM_ALLOWED_RESOURCES", "HWLOC_ALLOW"})
        if (std::getenv(name) != nullptr)
            names.emplace_back(name);
    return names;
}

// hwloc has no flag that makes it ignore its environment.
bool load(const Topology& topology) {
    std::map<std::string, std::string> hidden;
    for (const std::string& name : hwlocOverrides())
        if (const char* value = std::getenv(name.c_str())) {
            hidden[name] = value;
            unsetenv(name.c_str());
        }
    const bool loaded = hwloc_topology_load(topology.get()) == 0;
    for (const auto& [name, value] : hidden)
        setenv(name.c_str(), value.c_str(), 1);
    return loaded;
}

} // namespace nearfar
