#include "viz/figures/box_colours.hpp"

#include "viz/figures/wording.hpp"

#include <algorithm>
#include <set>

namespace nearfar::viz {
namespace {

constexpr QColor plainBox{160, 166, 180};

Legend captioned(const QString& caption) {
    return {{{caption, {}, Mark::none}}};
}

BoxColours byNode(const Machine& machine, const std::vector<int>& nodeOfBox, const QString& caption) {
    BoxColours colours{.ofBox = [&nodeOfBox](BoxId box) { return nodeColour(nodeOfBox[box]); },
                       .legend = captioned(caption)};
    for (const int node : std::set(nodeOfBox.begin(), nodeOfBox.end()))
        colours.legend.entries.push_back({QString::number(machine.nodes[node].osIndex), nodeColour(node), Mark::dot});
    return colours;
}

BoxColours byOwnerNode(const Exhibit& exhibit) {
    return byNode(exhibit.run.machine, exhibit.octree.ownerNode, "owner's node");
}

BoxColours byRunningNode(const Exhibit& exhibit) {
    return byNode(exhibit.run.machine, exhibit.octree.runningNode, "ran on node");
}

BoxColours byOwnerThread(const Exhibit& exhibit) {
    const std::size_t threads = exhibit.summary.workers.size();
    const auto ofThread = [threads](std::size_t thread) { return scaleColour((thread + 0.5) / threads); };
    BoxColours colours{.ofBox = [&exhibit, ofThread](BoxId box) { return ofThread(exhibit.run.boxOwner[box]); },
                       .legend = captioned("owning thread")};
    if (threads > 8)
        colours.scale = {"0", QString::number(threads / 2), QString::number(threads - 1)};
    for (std::size_t thread = 0; colours.scale.empty() && thread < threads; ++thread)
        colours.legend.entries.push_back({QString::number(thread), ofThread(thread), Mark::dot});
    return colours;
}

BoxColours byCost(const Exhibit& exhibit) {
    const std::vector<double>& seconds = exhibit.octree.seconds;
    const double most = seconds.empty() ? 0 : std::ranges::max(seconds);
    return {.ofBox = [&seconds, most](BoxId box) { return scaleColour(seconds[box] / most); },
            .legend = captioned("time in the box's tasks"),
            .scale = {"0", secondsText(most / 2), secondsText(most)}};
}

/// The scale leaves out the hundredth at each end, which would otherwise take all of its range.
BoxColours byValue(const Exhibit& exhibit, const std::vector<double>& values, const QString& name,
                   const QString& unit) {
    BoxColours colours{.ofBox = [](BoxId) { return plainBox; }, .legend = captioned("no " + name + " in this run")};
    if (values.empty())
        return colours;
    std::vector<double> sorted;
    sorted.reserve(exhibit.octree.samples.size());
    for (const OctreeModel::Sample& sample : exhibit.octree.samples)
        sorted.push_back(values[sample.particle]);
    std::ranges::sort(sorted);
    const double low = sorted[sorted.size() / 100], high = sorted[sorted.size() - 1 - sorted.size() / 100];
    colours.ofParticle = [&values, low, high](const OctreeModel::Sample& sample) {
        return scaleColour((values[sample.particle] - low) / (high - low));
    };
    colours.legend = captioned(name + " in " + (exhibit.run.particles.inAngstromAndE ? unit : "the input's units"));
    colours.scale = {"≤ " + QString::number(low, 'g', 3), QString::number((low + high) / 2, 'g', 3),
                     "≥ " + QString::number(high, 'g', 3)};
    return colours;
}

BoxColours byCharge(const Exhibit& exhibit) {
    return byValue(exhibit, exhibit.run.particles.q, "charge", "e");
}

BoxColours byPotential(const Exhibit& exhibit) {
    BoxColours colours = byValue(exhibit, exhibit.run.fields.potential, "potential", "e/Å");
    if (exhibit.run.simulated())
        colours.legend = captioned("a simulated run computes no potentials");
    return colours;
}

} // namespace

std::span<const Colouring> colourings() {
    static constexpr std::array table{
        Colouring{"Owner node", "The node of the thread that owns the box", byOwnerNode},
        Colouring{"Executing node", "The node that ran the box's longest task, after stealing", byRunningNode},
        Colouring{"Owner thread", "The thread that the partition gave the box to", byOwnerThread},
        Colouring{"Cost", "The time that the box's tasks took", byCost},
        Colouring{"Charge", "Each particle's charge", byCharge},
        Colouring{"Potential", "The potential at each particle, in a measured run", byPotential},
    };
    return table;
}

const Colouring& defaultColouring(const Run& run) {
    return *std::ranges::find(colourings(), run.machine.nodes.size() > 1 ? &byOwnerNode : &byOwnerThread,
                              &Colouring::colours);
}

} // namespace nearfar::viz
