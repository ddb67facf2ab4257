#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nearfar {

/// What this process can still take without swapping: the least that the system, its cgroups and its rlimits leave.
/// `root` is the folder that holds proc/ and sys/.
std::uint64_t availableMemoryBytes(const std::string& root = "");

/// The same for memory that is bound to one node.
std::uint64_t availableNodeMemoryBytes(int osNode, const std::string& root = "");

/// Throws an InputError if `bytes` more would not fit. `what` is the subject of "needs".
void requireMemory(std::uint64_t bytes, std::string_view what);

} // namespace nearfar
