#include "viz/models/graph_model.hpp"

#include "engine/analysis/traffic.hpp"

#include <algorithm>
#include <map>

namespace nearfar::viz {
namespace {

/// Where the FMM's kinds stand from left to right, and in which order their levels follow (0: all as one).
struct Column {
    std::string_view kind, pass;
    int levelOrder = 0;
};
constexpr std::array fmmColumns{Column{"P2M", "Upward pass", 0}, Column{"M2M", "Upward pass", -1},
                                Column{"M2L", "Far field", 1},   Column{"L2L", "Downward pass", 1},
                                Column{"P2P", "Near field", 0},  Column{"L2P", "Result", 0}};

/// Adds the stages to the model, and gives each task's.
std::vector<int> gatherStages(const TaskGraph& graph, GraphModel& model) {
    std::vector<std::size_t> rank; // Other workloads' kinds follow the FMM's, in their own order.
    for (const TaskKind& kind : graph.kinds) {
        const std::size_t known = std::ranges::find(fmmColumns, kind.name, &Column::kind) - fmmColumns.begin();
        rank.push_back(known < fmmColumns.size() ? known : known + rank.size());
    }
    const auto columnOf = [&](const Task& task) {
        return rank[task.kind] < fmmColumns.size() ? fmmColumns[rank[task.kind]] : Column{};
    };
    const auto keyOf = [&](const Task& task) {
        return std::pair(rank[task.kind], columnOf(task).levelOrder * task.level);
    };

    std::map<std::pair<std::size_t, int>, int> stageOfKey;
    for (const Task& task : graph.tasks)
        stageOfKey.try_emplace(keyOf(task));
    int stages = 1;
    for (auto& [key, stage] : stageOfKey)
        stage = stages++;
    model.stages.resize(stages);
    model.stages[0] = {"Data", "Memory"};
    model.kindOfStage.assign(stages, -1);

    std::vector<int> stageOfTask;
    stageOfTask.reserve(graph.tasks.size());
    for (const Task& task : graph.tasks) {
        const int stage = stageOfTask.emplace_back(stageOfKey[keyOf(task)]);
        if (model.kindOfStage[stage] < 0)
            model.stages[stage] = {std::string(columnOf(task).pass), graph.kinds[task.kind].name, task.level};
        else if (model.stages[stage].level != task.level)
            model.stages[stage].level.reset();
        model.kindOfStage[stage] = task.kind;
    }
    return stageOfTask;
}

} // namespace

GraphModel::GraphModel(const Run& run) : homeBytes(run.machine.nodes.size()), threadsOn(run.machine.nodes.size()) {
    const Step& step = run.steps.back();
    for (const Seat& seat : step.plan.seats)
        ++threadsOn[seat.node];
    for (BlockId block = 0; block < step.graph.blocks.size(); ++block)
        homeBytes[step.plan.blockHome[block]] += step.graph.blocks[block].bytes;

    const std::vector<int> stageOfTask = gatherStages(step.graph, *this);
    const auto placeOf = [&](TaskId task) {
        return Place{stageOfTask[task], step.plan.seats[step.trace.records[task].worker].node};
    };
    groups.assign(stages.size(), std::vector<std::vector<TaskId>>(run.machine.nodes.size()));
    std::map<std::pair<Place, Place>, Flow> flows;
    for (TaskId task = 0; task < step.graph.tasks.size(); ++task) {
        const Place place = placeOf(task);
        groups[place.stage][place.node].push_back(task);
        for (const TaskId successor : step.graph.successors[task])
            ++flows[{place, placeOf(successor)}].edges;
    }
    forEachTransfer(run.machine, step, CountedPer::node, [&](const Transfer& transfer) {
        const Place from{transfer.writer ? stageOfTask[*transfer.writer] : 0, transfer.fromNode};
        flows[{from, placeOf(transfer.reader)}].bytes += transfer.bytes;
    });

    crossingInto.resize(stages.size());
    for (const auto& [ends, flow] : flows) {
        bundles.push_back({ends.first, ends.second, flow});
        if (!bundles.back().crosses())
            continue;
        crossingInto[ends.second.stage].edges += flow.edges;
        crossingInto[ends.second.stage].bytes += flow.bytes;
    }
    std::ranges::sort(bundles, std::greater{},
                      [](const Bundle& bundle) { return std::pair(bundle.flow.bytes, bundle.flow.edges); });
}

} // namespace nearfar::viz
