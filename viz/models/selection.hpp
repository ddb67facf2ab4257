#pragma once

#include "engine/analysis/traffic.hpp"

#include <variant>

namespace nearfar::viz {

/// What the user can point out in one view, to see it in all.
namespace selected {

struct Box {
    BoxId box = 0;
    bool operator==(const Box&) const = default;
};
/// Of the last step.
struct Task {
    TaskId task = 0;
    bool operator==(const Task&) const = default;
};
/// The tasks of one stage of the task graph that one node ran.
struct Group {
    int stage = 0, node = 0;
    bool operator==(const Group&) const = default;
};
/// A core or a node, by its index in the machine.
struct Place {
    CountedPer unit = CountedPer::core;
    int index = 0;
    bool operator==(const Place&) const = default;
};
/// The tasks on one core or node that read from another, or stole from it.
struct Cell {
    CountedPer unit = CountedPer::node;
    int from = 0, to = 0;
    bool steals = false;
    bool operator==(const Cell&) const = default;
};
struct Range {
    Nanoseconds from = 0, to = 0;
    bool operator==(const Range&) const = default;
};
struct CriticalPath {
    bool operator==(const CriticalPath&) const = default;
};
/// Where the play head stands.
struct Moment {
    Nanoseconds time = 0;
    bool operator==(const Moment&) const = default;
};

} // namespace selected

using Selection = std::variant<std::monostate, selected::Box, selected::Task, selected::Group, selected::Place,
                               selected::Cell, selected::Range, selected::CriticalPath, selected::Moment>;

} // namespace nearfar::viz
