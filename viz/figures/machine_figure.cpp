#include "viz/figures/machine_figure.hpp"

#include "viz/figures/drawing.hpp"
#include "viz/figures/wording.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nearfar::viz {
namespace {

/// Cells of one size, row by row.
struct Grid {
    QPointF corner;
    QSizeF cell;
    int columns = 1;

    QRectF at(int index) const {
        const int row = index / columns;
        return {corner + QPointF(index % columns * cell.width(), row * cell.height()), cell};
    }
};

int rowsFor(int count, int columns) {
    return (count + columns - 1) / columns;
}

/// The largest squares of which `count` fit the box.
Grid squaresIn(const QRectF& box, int count, double largest = 1e9) {
    Grid best{box.topLeft(), {0, 0}};
    for (int columns = 1; columns <= count; ++columns) {
        const int rows = rowsFor(count, columns);
        const double side = std::min({box.width() / columns, box.height() / rows, largest});
        if (side >= best.cell.width())
            best = {box.center() - QPointF(columns * side, rows * side) / 2, {side, side}, columns};
    }
    return best;
}

/// A node's parts, from the top down.
struct Card {
    QRectF whole, title, cores, data;

    explicit Card(const QRectF& cell) {
        const double gap = std::clamp(cell.height() * 0.03, 1.0, 8.0);
        whole = cell.adjusted(gap, gap, -gap, -gap);
        const double titleHeight = whole.height() >= 44 ? std::clamp(whole.height() * 0.1, 15.0, 30.0) : 3;
        title = {whole.topLeft(), QSizeF(whole.width(), titleHeight)};
        const double dataHeight = std::clamp(whole.height() * 0.06, 2.0, 16.0);
        data = {whole.left() + gap, whole.bottom() - dataHeight - gap, whole.width() - 2 * gap, dataHeight};
        cores = {QPointF(data.left(), title.bottom() + gap / 2), data.topRight() - QPointF(0, gap / 2)};
    }
};

} // namespace

struct MachineFigure::Layout {
    Grid nodes;
    int mostCores = 1;

    Grid coresOf(int node) const {
        return squaresIn(Card(nodes.at(node)).cores, mostCores, nodes.cell.height() / 3.5 + 10);
    }
};

void MachineFigure::show(Shown shown) {
    Figure::show(std::move(shown));
    const std::vector<Seat>& seats = run().steps.back().plan.seats;
    workersOnCore_.assign(run().machine.cores.size(), {});
    for (std::size_t worker = 0; worker < seats.size(); ++worker)
        workersOnCore_[seats[worker].core].push_back(static_cast<WorkerId>(worker));
    allBytes_ = std::reduce(exhibit().graph.homeBytes.begin(), exhibit().graph.homeBytes.end());
}

Legend MachineFigure::legend() const {
    const bool pinned = run().steps.back().plan.seats.front().pinned();
    return {{{"core", ink::paper},
             {pinned ? "pinned thread" : "unpinned thread", ink::muted, pinned ? Mark::dot : Mark::ring},
             {"data", ink::muted, Mark::line}}};
}

QRectF MachineFigure::plot() const {
    return frame().adjusted(-6, -4, 6, -legend().height(frame().width()));
}

MachineFigure::Layout MachineFigure::layOut() const {
    const QRectF whole = content();
    const int nodes = static_cast<int>(run().machine.nodes.size());
    Layout best;
    for (const Machine::Node& node : run().machine.nodes)
        best.mostCores = std::max(best.mostCores, static_cast<int>(node.cores.size()));
    // The arrangement is chosen without the zoom, so that zooming never rearranges it.
    const QSizeF room = plot().size();
    double largestCore = -1;
    for (int columns = 1; columns <= nodes; ++columns) {
        const int rows = rowsFor(nodes, columns);
        const Card card({0, 0, room.width() / columns, room.height() / rows});
        const double core = squaresIn(card.cores, best.mostCores).cell.width() * (nodes % columns == 0 ? 1.25 : 1);
        if (core > largestCore) {
            largestCore = core;
            best.nodes = {whole.topLeft(), {whole.width() / columns, whole.height() / rows}, columns};
        }
    }
    return best;
}

void MachineFigure::draw(QPainter& painter) const {
    legend().draw(painter, frame());
    const Layout layout = layOut();
    const QRectF area = plot();
    const Clip clip(painter, area);
    for (int node = 0; node < std::ssize(run().machine.nodes); ++node)
        if (layout.nodes.at(node).intersects(area))
            drawNode(painter, layout, node);
}

void MachineFigure::drawNode(QPainter& painter, const Layout& layout, int node) const {
    const Card card(layout.nodes.at(node));
    const QColor colour = nodeColour(node);
    fillRounded(painter, card.whole, 3, mixed(ink::paper, colour, 0.13));
    fillRounded(painter, card.title, 3, colour);
    const QString name = nodeName(run().machine, node);
    drawFitting(painter, card.title,
                {name + " · " + countText(exhibit().graph.threadsOn[node], "thread"), name, name.section(' ', 1)},
                {ink::paper, card.title.height() >= 24 ? 14 : 10});

    const std::vector<int>& cores = run().machine.nodes[node].cores;
    const Grid grid = layout.coresOf(node);
    const double gap = grid.cell.width() * 0.07;
    for (int index = 0; index < std::ssize(cores); ++index)
        drawCore(painter, grid.at(index).adjusted(gap, gap, -gap, -gap), cores[index]);
    if (cores.empty())
        drawFitting(painter, card.cores, {"memory only"}, smallPrint);

    const double share = allBytes_ == 0 ? 0 : static_cast<double>(exhibit().graph.homeBytes[node]) / allBytes_;
    painter.fillRect(card.data, ink::paper);
    painter.fillRect(QRectF(card.data.topLeft(), QSizeF(card.data.width() * share, card.data.height())), colour);
}

void MachineFigure::drawCore(QPainter& painter, const QRectF& box, int core) const {
    const QColor colour = nodeColour(run().machine.cores[core].node);
    const std::vector<WorkerId>& workers = workersOnCore_[core];
    if (box.width() < 5) {
        painter.fillRect(box, workers.empty() ? ink::paper : colour);
        return;
    }
    fillRounded(painter, box, box.width() * 0.15, ink::paper);
    const double margin = box.width() * (workers.size() > 1 ? 0.04 : 0.14);
    const int count = static_cast<int>(workers.size());
    const Grid seats = squaresIn(box.adjusted(margin, margin, -margin, -margin), count);
    for (int index = 0; index < count; ++index) {
        const bool pinned = run().steps.back().plan.seats[workers[index]].pinned();
        const QRectF seat = seats.at(index);
        drawMark(painter, seat, pinned ? Mark::dot : Mark::ring, colour);
        if (seat.width() >= 17)
            drawFitting(painter, seat, {QString::number(workers[index])},
                        {pinned ? ink::paper : ink::text, std::clamp(static_cast<int>(seat.width() * 0.4), 8, 18)});
    }
}

QString MachineFigure::describe(QPointF at) const {
    const Layout layout = layOut();
    const Machine& machine = run().machine;
    for (int node = 0; plot().contains(at) && node < std::ssize(machine.nodes); ++node) {
        if (!layout.nodes.at(node).contains(at))
            continue;
        const std::vector<int>& cores = machine.nodes[node].cores;
        const Grid grid = layout.coresOf(node);
        for (int index = 0; index < std::ssize(cores); ++index) {
            if (!grid.at(index).contains(at))
                continue;
            QString lines = QString("Core %1 of %2\n%3")
                                .arg(QString::number(cores[index]), nodeName(machine, node),
                                     countText(machine.cores[cores[index]].pus.size(), "hardware thread"));
            const std::vector<WorkerId>& workers = workersOnCore_[cores[index]];
            constexpr std::size_t mostLines = 8;
            for (const WorkerId worker : std::span(workers).first(std::min(workers.size(), mostLines))) {
                const Seat& seat = run().steps.back().plan.seats[worker];
                lines += QString(seat.pinned() ? "\nThread %1, pinned on CPU %2" : "\nThread %1, started on CPU %2")
                             .arg(worker)
                             .arg(machine.pus[seat.pu].osIndex);
            }
            return workers.size() > mostLines ? lines + QString("\nand %1 more").arg(workers.size() - mostLines)
                                              : lines;
        }
        const std::uint64_t bytes = exhibit().graph.homeBytes[node];
        return QString("Node %1\n%2, %3\nHome to %4, %5 of the run's data")
            .arg(QString::number(machine.nodes[node].osIndex), countText(cores.size(), "core"),
                 countText(exhibit().graph.threadsOn[node], "thread"), bytesText(bytes), percentText(bytes, allBytes_));
    }
    return {};
}

} // namespace nearfar::viz
