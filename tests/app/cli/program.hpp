#pragma once

#include "tests/support/files.hpp"

namespace nearfar::test {

struct Outcome {
    int status = 0;
    std::string out, err;
};

/// Runs a bash script in the folder, with the built `nearfar` first on the PATH.
Outcome runScript(const ScratchFolder& folder, const std::string& script);
/// The same for a script in which every command must succeed.
std::string outputOf(const ScratchFolder& folder, const std::string& script);

} // namespace nearfar::test
