#include "tests/support/random_graph.hpp"

#include <set>

namespace nearfar::test {

TaskGraph randomGraph(Random& random, std::uint32_t tasks, std::uint32_t blocks) {
    TaskGraph graph;
    graph.kinds = {{"urgent", false}, {"background", true}};
    for (BlockId block = 0; block < blocks; ++block)
        graph.blocks.push_back({8 * (1 + std::uint64_t{random.below(1024)})});
    for (TaskId task = 0; task < tasks; ++task) {
        graph.tasks.push_back({.kind = static_cast<std::uint8_t>(random.below(2)),
                               .flops = static_cast<float>(1 + random.below(10'000))});
        std::set<BlockId> used;
        for (std::uint32_t draws = random.below(5); draws > 0; --draws)
            used.insert(random.below(blocks));
        for (const BlockId block : used)
            graph.accesses.values.push_back(
                {block, random.below(2) == 0 ? Use::read : static_cast<Use>(random.below(4))});
        graph.accesses.endRow();
    }
    deriveEdges(graph);
    return graph;
}

} // namespace nearfar::test
