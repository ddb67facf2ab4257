#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nearfar::fuzz {

/// A parser under test. Its seeds and kept findings are the files in inputs/NAME.
struct Target {
    std::string_view name;
    /// May throw an InputError. Any other exception is a finding, also for a result that breaks the parser's promises.
    void (*parse)(std::string_view bytes);
    /// Further seeds that follow from the code, and would go stale as files.
    std::vector<std::string> (*madeSeeds)() = [] { return std::vector<std::string>(); };
};

std::span<const Target> targets();

/// Whether the parser took the bytes.
bool accepts(const Target& target, std::string_view bytes);

} // namespace nearfar::fuzz
