#include "engine/analysis/traffic.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace nearfar {
namespace {

constexpr TaskId noTask = std::numeric_limits<TaskId>::max();

/// Ties go to the lower id, so a writer that took no time still comes before its readers.
std::vector<TaskId> tasksByStart(const Trace& trace) {
    std::vector<std::pair<Nanoseconds, TaskId>> starts(trace.records.size());
    for (TaskId task = 0; task < starts.size(); ++task)
        starts[task] = {trace.records[task].start, task};
    std::ranges::sort(starts);
    std::vector<TaskId> tasks(starts.size());
    std::ranges::transform(starts, tasks.begin(), &std::pair<Nanoseconds, TaskId>::second);
    return tasks;
}

/// A block's newest version, as the run is replayed.
struct Version {
    TaskId writer = noTask;
    WorkerId worker = 0;                ///< The writer's.
    std::vector<std::uint32_t> readers; ///< The node above the core in each, ascending.

    enum class Read { again, firstOfCore, firstOfNode };

    Read readBy(const Seat& seat) {
        const auto node = static_cast<std::uint32_t>(seat.node),
                   key = node << 16U | static_cast<std::uint32_t>(seat.core);
        const auto at = std::ranges::lower_bound(readers, key);
        if (at != readers.end() && *at == key)
            return Read::again;
        const bool inNode =
            (at != readers.end() && *at >> 16U == node) || (at != readers.begin() && at[-1] >> 16U == node);
        readers.insert(at, key);
        return inNode ? Read::firstOfCore : Read::firstOfNode;
    }
};

/// The core that stands for each node's memory: a worker's if one sits there, and none if the node has no cores.
std::vector<std::optional<int>> memoryCores(const Machine& machine, const Plan& plan) {
    std::vector<std::optional<int>> cores(machine.nodes.size());
    for (const Seat& seat : plan.seats)
        cores[seat.node] = cores[seat.node].value_or(seat.core);
    for (std::size_t node = 0; node < cores.size(); ++node)
        if (!cores[node] && !machine.nodes[node].cores.empty())
            cores[node] = machine.nodes[node].cores.front();
    return cores;
}

} // namespace

void forEachTransfer(const Machine& machine, const Step& step, CountedPer unit,
                     const std::function<void(const Transfer&)>& visit) {
    const auto& [graph, plan, trace] = step;
    const std::vector<TaskId> byStart = tasksByStart(trace);
    const std::vector<std::optional<int>> memoryCore = memoryCores(machine, plan);
    std::vector<Version> versions(graph.blocks.size());

    for (std::size_t index = 0; index < byStart.size(); ++index) {
        // In the order of time, tasks lie all over memory, and waiting for them would be most of the work.
        constexpr std::size_t ahead = 8;
        if (index + 2 * ahead < byStart.size()) {
            __builtin_prefetch(&graph.accesses.offsets[byStart[index + 2 * ahead]]);
            __builtin_prefetch(&trace.records[byStart[index + ahead]]);
            __builtin_prefetch(graph.accesses[byStart[index + ahead]].data());
        }
        const TaskId task = byStart[index];
        const WorkerId worker = trace.records[task].worker;
        const Seat& to = plan.seats[worker];
        for (const Access& access : graph.accesses[task]) {
            Version& version = versions[access.block];
            const Version::Read read = access.reads() ? version.readBy(to) : Version::Read::again;
            if (read == Version::Read::firstOfNode ||
                (read == Version::Read::firstOfCore && unit == CountedPer::core)) {
                const bool written = version.writer != noTask;
                const Seat& from = plan.seats[written ? version.worker : plan.blockOwner[access.block]];
                const int fromNode = written ? from.node : plan.blockHome[access.block];
                visit({.reader = task,
                       .block = access.block,
                       .bytes = graph.blocks[access.block].bytes,
                       .time = trace.records[task].start,
                       .writer = written ? std::optional(version.writer) : std::nullopt,
                       .fromNode = fromNode,
                       .toNode = to.node,
                       .fromCore = fromNode == from.node ? from.core : memoryCore[fromNode].value_or(from.core),
                       .toCore = to.core,
                       .firstOfNode = read == Version::Read::firstOfNode});
            }
            if (access.writes()) {
                version.writer = task;
                version.worker = worker;
                version.readers.clear();
            }
        }
    }
}

} // namespace nearfar
