#pragma once

#include "engine/model/machine.hpp"
#include "engine/model/step.hpp"

#include <deque>
#include <functional>

namespace nearfar {

/// A block version that a task was the first of its node (or core) to read.
struct Transfer {
    TaskId reader = 0;
    BlockId block = 0;
    std::uint64_t bytes = 0;
    Nanoseconds time = 0;         ///< When the reader began.
    std::optional<TaskId> writer; ///< Empty if the block came from its home.
    int fromNode = 0, toNode = 0;
    int fromCore = 0, toCore = 0; ///< A block from its home counts for a core of that node: its owner's, if there.
    bool firstOfNode = true;
};

/// For each step, the transfers counted per core.
using RunTransfers = std::vector<std::deque<Transfer>>;

enum class CountedPer { node, core };

/// Visits transfers in the order of their readers' starts. A block version counts once for each reading node or
/// core; a sum over the graph's edges would count it again for every task that finds it in the cache.
void forEachTransfer(const Machine& machine, const Step& step, CountedPer unit,
                     const std::function<void(const Transfer&)>& visit);

using ByteMatrix = std::vector<std::vector<std::uint64_t>>; ///< [from][to]

} // namespace nearfar
