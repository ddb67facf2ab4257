#pragma once

#include "engine/analysis/traffic.hpp"
#include "engine/model/run.hpp"

namespace nearfar::viz {

/// Bytes read between all nodes, or between the cores that take part in the run.
struct MatrixModel {
    struct Party {
        int number = 0; ///< As the user knows it: a node's OS index, a core's index in the machine.
        int node = 0;
    };

    static MatrixModel ofNodes(const Machine& machine, ByteMatrix bytes);
    static MatrixModel ofCores(const Run& run);

    std::vector<Party> parties; ///< By node.
    ByteMatrix bytes;           ///< [from][to]
    std::vector<std::uint64_t> sent, received;
    std::uint64_t total = 0, remote = 0, largest = 0;
    std::uint64_t smallest = 0; ///< Of the cells that are not empty.
};

} // namespace nearfar::viz
