#include "viz/figures/graph_figure.hpp"

#include "viz/figures/drawing.hpp"
#include "viz/figures/wording.hpp"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>
#include <cmath>

namespace nearfar::viz {
namespace {

using Bundle = GraphModel::Bundle;
using Place = GraphModel::Place;

constexpr double laneLabels = 66, headingsHeight = 42, crossingsHeight = 31, countHeight = 12;
constexpr std::size_t mostBundles = 240; ///< Of those within nodes, and again of those across.
constexpr QColor localEdge{150, 158, 174};

/// A square for each task of a group, row by row.
struct TaskGrid {
    QPointF corner;
    double pitch = 0;
    std::size_t columns = 1;

    TaskGrid(const QRectF& box, std::size_t tasks) {
        const QRectF inner = box.adjusted(2, 2, -2, -countHeight - 1);
        if (inner.height() < countHeight || inner.isEmpty())
            return;
        columns = std::clamp<std::size_t>(std::ceil(std::sqrt(tasks * inner.width() / inner.height())), 1, tasks);
        const double rows = std::ceil(static_cast<double>(tasks) / columns);
        pitch = std::min(inner.width() / columns, inner.height() / rows);
        corner = inner.center() - QPointF(columns * pitch, rows * pitch) / 2;
    }
    bool isLegible() const { return pitch >= 2.2; }
    Bands across() const { return {corner.x(), pitch, static_cast<int>(columns)}; }
    Bands down(std::size_t tasks) const { return {corner.y(), pitch, static_cast<int>((tasks - 1) / columns + 1)}; }
};

/// An S that leaves and arrives level.
void bendTo(QPainterPath& path, QPointF end) {
    const QPointF start = path.currentPosition();
    const double middle = (start.x() + end.x()) / 2;
    path.cubicTo({middle, start.y()}, {middle, end.y()}, end);
}

bool passesNear(const QPainterPath& path, QPointF at, double reach) {
    if (!path.controlPointRect().adjusted(-reach, -reach, reach, reach).contains(at))
        return false;
    QPainterPathStroker stroker;
    stroker.setWidth(2 * reach);
    return stroker.createStroke(path).contains(at);
}

QString levelText(const GraphModel::Stage& stage) {
    return stage.level ? QString("level %1").arg(*stage.level) : "leaves";
}

} // namespace

struct GraphFigure::Layout {
    const GraphModel& model;
    QRectF plot;
    Bands stages;
    std::vector<double> laneEdges; ///< One more than there are nodes.
    double mostTasks = 1, mostHomeBytes = 1, mostBytes = 1;
    double tallestLane = 0;

    int nodes() const { return static_cast<int>(laneEdges.size()) - 1; }
    QRectF lane(int node) const {
        const double height = laneEdges[node + 1] - laneEdges[node];
        return {plot.left(), laneEdges[node], plot.width(), height - std::min(height * 0.12, 4.0)};
    }
    bool holdsAny(Place place) const {
        return place.stage == 0 ? model.homeBytes[place.node] > 0 : !model.tasksAt(place).empty();
    }
    /// Its area follows its tasks, or for memory its bytes, down to a size that can still be seen.
    QRectF group(Place place) const {
        const double share =
            place.stage == 0 ? model.homeBytes[place.node] / mostHomeBytes : model.tasksAt(place).size() / mostTasks;
        const double scale = std::max(std::sqrt(share), 0.68);
        const double width = std::max(std::min(stages.width * 0.56, std::max(tallestLane * 0.5, 50.0)) * scale,
                                      std::min(stages.width * 0.66, 20.0));
        const double height = std::min({lane(place.node).height() * 0.7, stages.width * 1.1}) *
                              (lane(place.node).height() < 30 ? 1 : scale);
        const QPointF centre(stages.edge(place.stage) + stages.width / 2, lane(place.node).center().y());
        return {centre - QPointF(width, height) / 2, QSizeF(width, height)};
    }
    double widthOf(const Bundle& bundle) const {
        return 0.8 + std::clamp(tallestLane * 0.075, 1.5, 14.0) * std::sqrt(bundle.flow.bytes / mostBytes);
    }
    /// Where a bundle that skips stages runs clear of their groups: between the lanes if it crosses, or else along
    /// its lane's outer side.
    double channelOf(const Bundle& bundle) const {
        const QRectF target = lane(bundle.to.node);
        const double stagger = std::min(target.height() * 0.02, 3.0) * ((bundle.from.stage + bundle.to.stage) % 3 - 1);
        if (bundle.crosses())
            return (bundle.to.node > bundle.from.node ? target.top() - 2 : target.bottom() + 2) + stagger;
        return target.center().y() + target.height() * (2 * bundle.to.node < nodes() ? -0.42 : 0.42) + stagger;
    }
    QPainterPath pathOf(const Bundle& bundle) const {
        const QRectF from = group(bundle.from), to = group(bundle.to);
        const int ahead = bundle.to.stage - bundle.from.stage;
        const double down = bundle.crosses() ? (bundle.to.node > bundle.from.node ? 0.25 : -0.25) : 0;
        const QPointF start(ahead >= 0 ? from.right() : from.left(), from.center().y() + down * from.height());
        const QPointF end(ahead > 0 ? to.left() : to.right(), to.center().y() - down * to.height());
        QPainterPath path(start);
        if (ahead == 0) {
            const QPointF outwards(stages.width * 0.3, 0);
            path.cubicTo(start + outwards, end + outwards, end);
            return path;
        }
        if (ahead > 1) {
            const double channel = channelOf(bundle), inset = stages.width * 0.3;
            bendTo(path, {stages.edge(bundle.from.stage + 1) + inset, channel});
            path.lineTo(stages.edge(bundle.to.stage) - inset, channel);
        }
        bendTo(path, end);
        return path;
    }
};

Legend GraphFigure::legend() const {
    Legend legend{{{"tasks that ran on the node, by kind", kindColour(2)},
                   {"within a node", localEdge, Mark::line},
                   {"across nodes", ink::remote, Mark::line},
                   {"width: bytes", {}, Mark::none}}};
    const std::size_t crossing = std::ranges::count_if(model().bundles, &Bundle::crosses);
    if (crossing > mostBundles)
        legend.entries[2].label += QString(" (largest %1 of %2)").arg(countText(mostBundles), countText(crossing));
    return legend;
}

QRectF GraphFigure::plot() const {
    return frame().adjusted(laneLabels, headingsHeight, 0, -crossingsHeight - legend().height(frame().width()));
}

GraphFigure::Layout GraphFigure::layOut() const {
    const QRectF whole = content();
    const int stages = static_cast<int>(model().stages.size());
    Layout layout{model(), plot(), {whole.left(), whole.width() / stages, stages}, {0}};
    for (std::size_t node = 0; node < model().threadsOn.size(); ++node) {
        const bool inUse = model().threadsOn[node] > 0 || model().homeBytes[node] > 0;
        layout.laneEdges.push_back(layout.laneEdges.back() + (inUse ? 1 : 0.3));
        layout.mostHomeBytes = std::max<double>(layout.mostHomeBytes, model().homeBytes[node]);
        for (const auto& stage : model().groups)
            layout.mostTasks = std::max<double>(layout.mostTasks, stage[node].size());
    }
    layout.tallestLane = whole.height() / layout.laneEdges.back();
    for (double& edge : layout.laneEdges)
        edge = whole.top() + edge * layout.tallestLane;
    for (const Bundle& bundle : model().bundles)
        if (bundle.from != bundle.to)
            layout.mostBytes = std::max<double>(layout.mostBytes, bundle.flow.bytes);
    return layout;
}

std::vector<const Bundle*> GraphFigure::drawnBundles() const {
    std::vector<const Bundle*> drawn;
    for (const bool crossing : {false, true}) {
        const std::size_t most = drawn.size() + mostBundles;
        for (const Bundle& bundle : model().bundles)
            if (bundle.crosses() == crossing && bundle.from != bundle.to && drawn.size() < most)
                drawn.push_back(&bundle);
    }
    return drawn;
}

void GraphFigure::draw(QPainter& painter) const {
    const Layout layout = layOut();
    drawLanes(painter, layout);
    {
        const Clip clip(painter, layout.plot);
        drawBundles(painter, layout);
        for (int stage = 0; stage < layout.stages.count; ++stage)
            for (int node = 0; node < layout.nodes(); ++node)
                if (layout.holdsAny({stage, node}) && layout.group({stage, node}).intersects(layout.plot))
                    drawGroup(painter, layout, {stage, node});
    }
    if (layout.stages.count == 1)
        drawText(painter, layout.plot, Qt::AlignCenter, "This run has no tasks", {ink::muted});
    else
        drawHeadings(painter, layout);
    drawCrossings(painter, layout);
    legend().draw(painter, frame());
}

void GraphFigure::drawLanes(QPainter& painter, const Layout& layout) const {
    double labelledTo = layout.plot.top() - 2;
    for (int node = 0; node < layout.nodes(); ++node) {
        const QRectF lane = (layout.lane(node) & layout.plot).adjusted(-laneLabels, 0, 0, 0);
        if (lane.height() <= 0)
            continue;
        const int threads = model().threadsOn[node];
        const double clear = lane.height() < 12 ? laneLabels : 0; // A label there is taller than its lane.
        painter.fillRect(lane.adjusted(clear, 0, 0, 0),
                         threads > 0 ? mixed(ink::paper, nodeColour(node), 0.08) : ink::empty);
        painter.fillRect(QRectF(lane.topLeft(), QSizeF(4, lane.height())), nodeColour(node));
        const bool tall = lane.height() >= 28;
        const QRectF label(lane.left() + 8, lane.center().y() - (tall ? 12 : 5), laneLabels - 4, 10);
        if (label.top() < labelledTo)
            continue;
        labelledTo = label.bottom() + 1;
        drawText(painter, label, flushLeft, nodeName(run().machine, node), {nodeColour(node).darker(120), 10, true});
        if (tall)
            drawText(painter, label.translated(0, 14), flushLeft, threads > 0 ? countText(threads, "thread") : "unused",
                     smallPrint);
    }
}

void GraphFigure::drawBundles(QPainter& painter, const Layout& layout) const {
    const std::vector<const Bundle*> bundles = drawnBundles();
    const double opacity = std::clamp(4.5 / std::sqrt(bundles.size() + 1.0), 0.25, 0.62);
    for (const Bundle* bundle : bundles) {
        const QPainterPath path = layout.pathOf(*bundle);
        const QColor colour = bundle->crosses() ? faded(ink::remote, opacity) : faded(localEdge, 0.45);
        if (path.controlPointRect().adjusted(-8, -8, 8, 8).intersects(layout.plot))
            painter.strokePath(path, QPen(colour, layout.widthOf(*bundle), Qt::SolidLine, Qt::FlatCap));
    }
}

void GraphFigure::drawGroup(QPainter& painter, const Layout& layout, Place place) const {
    const QRectF box = layout.group(place);
    if (place.stage == 0) {
        const std::uint64_t bytes = model().homeBytes[place.node];
        fillRounded(painter, box, 3, nodeColour(place.node));
        drawFitting(painter, box.adjusted(1, 0, -1, 0) & layout.plot, {bytesText(bytes), briefText(bytes) + "B"},
                    {ink::paper, box.width() >= 48 ? 10 : 9});
        return;
    }
    const QColor colour = kindColour(model().kindOfStage[place.stage]);
    const std::size_t tasks = model().tasksAt(place).size();
    const TaskGrid grid(box, tasks);
    if (!grid.isLegible()) {
        fillRounded(painter, box, 2, colour);
        drawFitting(painter, box & layout.plot, {countText(tasks), briefText(tasks)},
                    {readableOn(colour), box.width() >= 30 ? 10 : 9});
        return;
    }
    painter.setPen(QPen(colour.darker(125), 1));
    painter.setBrush(ink::paper);
    painter.drawRoundedRect(box, 3, 3);
    drawFitting(painter, box.adjusted(0, box.height() - countHeight - 1, 0, -1), {countText(tasks), briefText(tasks)},
                {ink::text, 10});
    const Bands across = grid.across(), down = grid.down(tasks);
    const auto [top, bottom] = down.within(layout.plot.top(), layout.plot.bottom());
    const auto [left, right] = across.within(layout.plot.left(), layout.plot.right());
    const double side = grid.pitch * 0.8, inset = grid.pitch * 0.1;
    for (int row = top; row < bottom; ++row)
        for (int column = left; column < right && row * grid.columns + column < tasks; ++column)
            painter.fillRect(QRectF(across.edge(column) + inset, down.edge(row) + inset, side, side), colour);
}

void GraphFigure::drawHeadings(QPainter& painter, const Layout& layout) const {
    const std::vector<GraphModel::Stage>& stages = model().stages;
    const auto boxOf = [&](int begin, int end, double top) {
        const double left = std::max(layout.stages.edge(begin), layout.plot.left());
        const double right = std::min(layout.stages.edge(end), layout.plot.right());
        return QRectF(left + 1, frame().top() + top, std::max(right - left - 2, 0.0), 13);
    };
    const auto [first, last] = layout.stages.within(layout.plot.left(), layout.plot.right());
    for (int begin = first, end = first; begin < last; begin = end) {
        while (end < last && stages[end].pass == stages[begin].pass)
            ++end;
        const QRectF box = boxOf(begin, end, -1);
        const QString pass = text(stages[begin].pass);
        drawFitting(painter, box, {pass, pass.section(' ', 0, 0)}, smallPrint);
        painter.fillRect(QRectF(box.left() + 2, box.bottom() + 1, box.width() - 4, 1), ink::rule);
    }
    for (int begin = first, end = first; begin < last; begin = end) {
        while (end < last && stages[end].name == stages[begin].name)
            ++end;
        const QString name = text(stages[begin].name);
        drawFitting(painter, boxOf(begin, end, 15), {name, name.left(3)}, {ink::text, 10, true});
    }
    drawText(painter, {frame().left(), frame().top() + 27, laneLabels, 13}, flushLeft, "tree level", smallPrint);
    for (int stage = std::max(first, 1); stage < last; ++stage) {
        const std::optional<int> level = stages[stage].level;
        drawFitting(painter, boxOf(stage, stage + 1, 27), {level ? QString::number(*level) : "leaves", "any"},
                    smallPrint);
    }
}

/// Under each stage, what reaches it from other nodes.
void GraphFigure::drawCrossings(QPainter& painter, const Layout& layout) const {
    const QRectF row(layout.plot.left(), layout.plot.bottom() + 1, layout.plot.width(), 13);
    if (std::ranges::none_of(model().bundles, &Bundle::crosses)) {
        drawText(painter, row.translated(0, 6), Qt::AlignCenter, "No cut: nothing crosses between nodes",
                 {ink::good, 11, true});
        return;
    }
    const QRectF label(frame().left(), row.top(), laneLabels + layout.stages.width / 2, row.height());
    drawText(painter, label, flushLeft, "cut edges", {ink::remote, 10});
    drawText(painter, label.translated(0, 13), flushLeft, "cut bytes", {ink::remote, 10});
    for (int stage = 1; stage < layout.stages.count; ++stage) {
        const GraphModel::Flow& flow = model().crossingInto[stage];
        const QRectF box = row & QRectF(layout.stages.edge(stage) + 2, row.top(), layout.stages.width - 4, 13);
        const bool roomy = layout.stages.width >= 50;
        const QColor colour = flow.edges + flow.bytes > 0 ? ink::remote : ink::muted;
        drawFitting(painter, box, {countText(flow.edges), briefText(flow.edges)}, {colour, roomy ? 10 : 9});
        drawFitting(painter, box.translated(0, 13), {bytesText(flow.bytes), briefText(flow.bytes)},
                    {colour, roomy ? 10 : 9, roomy});
    }
}

QString GraphFigure::nameOf(Place place) const {
    const GraphModel::Stage& stage = model().stages[place.stage];
    const QString node = nodeName(run().machine, place.node);
    return place.stage == 0 ? "Memory of " + node
                            : QString("%1 (%2) on %3").arg(text(stage.name), levelText(stage), node);
}

QString GraphFigure::describeGroup(const Layout& layout, Place place, QPointF at) const {
    if (place.stage == 0)
        return nameOf(place) + "\nHome to " + bytesText(model().homeBytes[place.node]) + " of the run's data";
    const std::vector<TaskId>& tasks = model().tasksAt(place);
    const TaskGrid grid(layout.group(place), tasks.size());
    if (grid.pitch >= 6) {
        const auto row = grid.down(tasks.size()).at(at.y()), column = grid.across().at(at.x());
        if (row && column && *row * grid.columns + *column < tasks.size())
            return taskDescription(run(), run().steps.back(), tasks[*row * grid.columns + *column]);
    }
    std::uint64_t local = 0, remote = 0;
    for (const Bundle& bundle : model().bundles)
        if (bundle.to == place)
            (bundle.crosses() ? remote : local) += bundle.flow.bytes;
    return QString("%1\n%2: %3\nRead %4 in the node and %5 from others")
        .arg(nameOf(place), countText(tasks.size(), "task"), kindMeaning(model().stages[place.stage].name),
             bytesText(local), bytesText(remote));
}

QString GraphFigure::describe(QPointF at) const {
    const Layout layout = layOut();
    const std::optional<int> stage = layout.stages.at(at.x());
    if (!layout.plot.contains(at) || !stage)
        return {};
    for (int node = 0; node < layout.nodes(); ++node)
        if (layout.holdsAny({*stage, node}) && layout.group({*stage, node}).contains(at))
            return describeGroup(layout, {*stage, node}, at);
    std::vector<const Bundle*> topmostFirst = drawnBundles();
    std::ranges::reverse(topmostFirst);
    for (const Bundle* drawn : topmostFirst) {
        const Bundle& bundle = *drawn;
        if (passesNear(layout.pathOf(bundle), at, layout.widthOf(bundle) / 2 + 1.5))
            return QString("%1 → %2\n%3%4, %5")
                .arg(nameOf(bundle.from), nameOf(bundle.to),
                     bundle.from.stage == 0 ? "" : countText(bundle.flow.edges, "edge") + ", ",
                     bytesText(bundle.flow.bytes), bundle.crosses() ? "across nodes" : "within the node");
    }
    return {};
}

} // namespace nearfar::viz
