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

/// For each access, the task that wrote the version which it finds.
std::vector<TaskId> findWriters(const TaskGraph& graph, const std::vector<TaskId>& byStart) {
    const auto& [offsets, accesses] = graph.accesses;
    std::vector<TaskId> writers(accesses.size());
    std::vector<TaskId> lastWriter(graph.blocks.size(), noTask);
    for (const TaskId task : byStart)
        for (std::uint64_t at = offsets[task]; at < offsets[task + 1]; ++at) {
            writers[at] = lastWriter[accesses[at].block];
            if (accesses[at].writes())
                lastWriter[accesses[at].block] = task;
        }
    return writers;
}

/// For each access, whether it is its node's (or core's) first read of a version. Going through one of them at a
/// time needs one stamp for each block, where going by time alone would need a set of them.
std::vector<bool> findFirstReads(const Step& step, CountedPer unit, const std::vector<TaskId>& byStart,
                                 const std::vector<TaskId>& writers) {
    std::vector<std::vector<TaskId>> tasksOf;
    for (const TaskId task : byStart) {
        const Seat& seat = step.plan.seats[step.trace.records[task].worker];
        const std::size_t reader = unit == CountedPer::node ? seat.node : seat.core;
        tasksOf.resize(std::max(tasksOf.size(), reader + 1));
        tasksOf[reader].push_back(task);
    }
    const auto& [offsets, accesses] = step.graph.accesses;
    std::vector<bool> first(accesses.size());
    std::vector<std::pair<int, TaskId>> lastRead(step.graph.blocks.size(), {-1, noTask});
    for (int reader = 0; reader < std::ssize(tasksOf); ++reader)
        for (const TaskId task : tasksOf[reader])
            for (std::uint64_t at = offsets[task]; at < offsets[task + 1]; ++at) {
                const std::pair read(reader, writers[at]);
                if (accesses[at].reads() && std::exchange(lastRead[accesses[at].block], read) != read)
                    first[at] = true;
            }
    return first;
}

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
    const std::vector<TaskId> writers = findWriters(graph, byStart);
    const std::vector<bool> first = findFirstReads(step, unit, byStart, writers);
    const std::vector<std::optional<int>> memoryCore = memoryCores(machine, plan);

    for (const TaskId task : byStart) {
        const Seat& to = plan.seats[trace.records[task].worker];
        for (std::uint64_t at = graph.accesses.offsets[task]; at < graph.accesses.offsets[task + 1]; ++at) {
            if (!first[at])
                continue;
            const BlockId block = graph.accesses.values[at].block;
            const bool written = writers[at] != noTask;
            const Seat& from = plan.seats[written ? trace.records[writers[at]].worker : plan.blockOwner[block]];
            const int fromNode = written ? from.node : plan.blockHome[block];
            visit({.reader = task,
                   .block = block,
                   .bytes = graph.blocks[block].bytes,
                   .writer = written ? std::optional(writers[at]) : std::nullopt,
                   .fromNode = fromNode,
                   .toNode = to.node,
                   .fromCore = fromNode == from.node ? from.core : memoryCore[fromNode].value_or(from.core),
                   .toCore = to.core});
        }
    }
}

ByteMatrix nodeBytes(const Machine& machine, const std::vector<Step>& steps) {
    ByteMatrix bytes(machine.nodes.size(), std::vector<std::uint64_t>(machine.nodes.size()));
    for (const Step& step : steps)
        forEachTransfer(machine, step, CountedPer::node,
                        [&](const Transfer& transfer) { bytes[transfer.fromNode][transfer.toNode] += transfer.bytes; });
    return bytes;
}

} // namespace nearfar
