#pragma once

#include "engine/model/run.hpp"

#include <string>
#include <vector>

namespace nearfar {

/// What seats an OpenMP program's threads, and places its pages, as a run did.
struct LaunchSettings {
    int ompNumThreads = 0;
    std::string ompPlaces; ///< A place for each thread, in their order. Empty if they are not pinned.
    std::string ompProcBind;
    std::string numactl, srun;      ///< Their options.
    std::vector<std::string> notes; ///< Sentences on what these cannot do.

    /// Lines for a POSIX shell, which start `./program`.
    std::string environmentLine() const;
    std::string numactlLine() const;
    std::string srunLine() const;
};

/// `allCpus` counts the hardware threads of the whole computer, of which the run's machine may be a part.
LaunchSettings launchSettings(const Run& run, std::size_t allCpus);

} // namespace nearfar
