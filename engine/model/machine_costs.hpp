#pragma once

#include <map>
#include <string>
#include <vector>

namespace nearfar {

/// A figure for each ordered pair of nodes: [node that holds the data][node that reads it].
using NodeMatrix = std::vector<std::vector<double>>;

/// What work and data cost on a machine.
struct MachineCosts {
    NodeMatrix memoryLatencyNs;
    NodeMatrix cacheTransferNs;          ///< A modified line from one core's cache to another's.
    NodeMatrix bandwidthGBs;             ///< All cores of the reading node together.
    double coreBandwidthGBs = 10;        ///< What one core can read from local memory.
    double corePeakGflops = 40;          ///< Double precision.
    std::map<std::string, double> rates; ///< Measured GFLOP/s of one core, by kernel.

    bool operator==(const MachineCosts&) const = default;
};

} // namespace nearfar
