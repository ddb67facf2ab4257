#include "engine/fmm/graph_size.hpp"

#include "engine/model/limits.hpp"

#include <fmt/core.h>

#include <utility>

namespace nearfar::fmm {
namespace {

constexpr std::string_view remedy = "use larger tiles, a smaller depth or ws, or --m2l gather";

/// A tile's partners are children of its parents' neighbours, so it has at most a link for each tile that these span.
double mostLinks(const Tree& tree, const Tiling& tiling) {
    const std::vector<Box>& boxes = tree.octree.boxes;
    double most = 0;
    std::vector<TileId> lastCountedFor(tiling.tiles.size(), noBox);
    for (TileId target = 0; target < tiling.tiles.size(); ++target) {
        const BoxRange range = tiling.tiles[target].boxes;
        for (BoxId id = std::max<BoxId>(range.begin, 1); id < range.end; ++id) {
            if (id > range.begin && boxes[id].parent == boxes[id - 1].parent)
                continue;
            for (const BoxId uncle : tree.neighbours[boxes[id].parent]) {
                if (boxes[uncle].isLeaf())
                    continue;
                const TileId last = tiling.tileOf[boxes[uncle].firstChild + boxes[uncle].childCount - 1];
                for (TileId source = tiling.tileOf[boxes[uncle].firstChild]; source <= last; ++source)
                    most += std::exchange(lastCountedFor[source], target) != target ? 1 : 0;
            }
        }
    }
    return most;
}

void checkLimit(double tasks) {
    if (tasks > limits::tasks)
        throw InputError(
            fmt::format("the graph would have at least {:.0f} tasks, and the limit is {}", tasks, limits::tasks),
            remedy);
}

} // namespace

void admitLinks(const Tree& tree, const Tiling& tiling, M2lTasks m2lTasks, MemoryBudget& budget) {
    const double links = mostLinks(tree, tiling);
    // Each of them is far unless it joins only neighbours.
    if (m2lTasks == M2lTasks::pair)
        checkLimit(links - static_cast<double>(tree.neighbours.values.size()));
    // A link is held twice while the chunks are joined, and becomes an access and an edge of the graph.
    constexpr double bytesPerLink = 2 * sizeof(Link) + 24;
    budget.take(bytesPerLink * links, "this task graph", remedy);
}

void admitTasks(std::uint64_t tasks, MemoryBudget& budget) {
    checkLimit(static_cast<double>(tasks));
    constexpr double bytesPerTask = 160; // In the graph, the plan, the scheduler and the trace.
    budget.take(bytesPerTask * static_cast<double>(tasks), "these tasks", remedy);
}

} // namespace nearfar::fmm
