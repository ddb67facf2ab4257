#pragma once

#include "engine/analysis/traffic.hpp"
#include "engine/model/run.hpp"

namespace nearfar::viz {

inline int placeOf(const Seat& seat, CountedPer unit) {
    return unit == CountedPer::node ? seat.node : seat.core;
}

/// What passed between nodes, or between cores, in the order of time. The matrix of any stretch is a sum over it.
struct TrafficLog {
    struct Event {
        Nanoseconds time = 0; ///< When the task began.
        std::uint64_t bytes = 0;
        TaskId task = 0;
        std::uint16_t from = 0, to = 0; ///< Indexes in the machine.
        std::uint16_t step = 0;
        bool remote = false;
    };

    TrafficLog(const Run& run, const RunTransfers& reads, CountedPer counted);

    CountedPer unit;
    std::vector<Event> transfers, steals;
    std::vector<int> places; ///< All nodes, or the cores that take part, by node.
};

} // namespace nearfar::viz
