#include "viz/figures/matrix_figure.hpp"

#include "viz/figures/drawing.hpp"
#include "viz/figures/wording.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace nearfar::viz {
namespace {

constexpr double titleSize = 15, rowLabels = 24, columnLabels = 17, rowTotals = 52, columnTotals = 18;
constexpr double smallestOutlinedCell = 12;

QRectF transposed(const QRectF& box) {
    return {box.y(), box.x(), box.height(), box.width()};
}

} // namespace

struct MatrixFigure::Layout {
    QRectF plot;
    Bands rows, columns;
};

void MatrixFigure::countPer(CountedPer unit) {
    chosenUnit_ = unit;
    resetView();
}

CountedPer MatrixFigure::unit() const {
    return chosenUnit_.value_or(run().machine.nodes.size() > 1 ? CountedPer::node : CountedPer::core);
}

const MatrixModel& MatrixFigure::model() const {
    return unit() == CountedPer::node ? exhibit().nodeMatrix : exhibit().coreMatrix;
}

double MatrixFigure::shareOfScale(std::uint64_t bytes) const {
    const auto least = static_cast<double>(model().smallest), most = static_cast<double>(model().largest);
    if (!logarithmic_)
        return bytes / most;
    return most > least ? std::log(bytes / least) / std::log(most / least) : 1;
}

QRectF MatrixFigure::plot() const {
    const QRectF room = frame().adjusted(titleSize + rowLabels, titleSize + columnLabels, -rowTotals,
                                         -columnTotals - colourBarHeight - 4);
    const double side = std::floor(std::min(room.width(), room.height()));
    return {std::round(room.center().x() - side / 2), std::round(room.center().y() - side / 2), side, side};
}

MatrixFigure::Layout MatrixFigure::layOut() const {
    const QRectF whole = content();
    const int count = static_cast<int>(model().parties.size());
    return {plot(), {whole.top(), whole.height() / count, count}, {whole.left(), whole.width() / count, count}};
}

void MatrixFigure::draw(QPainter& painter) const {
    const Layout layout = layOut();
    const QRectF area = layout.plot;
    drawCells(painter, layout);
    drawMargins(painter, layout, Qt::Vertical);
    drawMargins(painter, layout, Qt::Horizontal);
    drawFitting(painter, {area.left(), area.top() - columnLabels - titleSize, area.width(), titleSize},
                {"to the " + unitName() + " that reads", "to " + unitName()}, smallPrint);
    drawUpright(painter, {area.left() - rowLabels - titleSize, area.top(), titleSize, area.height()},
                {"from the " + unitName() + " with the data", "from " + unitName()}, smallPrint);
    drawText(painter, {area.right(), area.top() - columnLabels, rowTotals, columnLabels}, Qt::AlignCenter, "total",
             smallPrint);
    drawText(painter, {area.left() - 40, area.bottom(), 36, columnTotals}, flushRight, "total", smallPrint);
    drawFitting(painter, {area.right(), area.bottom(), rowTotals, columnTotals}, {bytesText(model().total)},
                {ink::text, 10, true});
    drawScale(painter);
}

void MatrixFigure::drawCells(QPainter& painter, const Layout& layout) const {
    const Clip clip(painter, layout.plot);
    const auto [top, bottom] = layout.rows.within(layout.plot.top(), layout.plot.bottom());
    const auto [left, right] = layout.columns.within(layout.plot.left(), layout.plot.right());
    const auto boxOf = [&](int firstRow, int firstColumn, int endRow, int endColumn) {
        return QRectF(QPointF(std::round(layout.columns.edge(firstColumn)), std::round(layout.rows.edge(firstRow))),
                      QPointF(std::round(layout.columns.edge(endColumn)), std::round(layout.rows.edge(endRow))));
    };
    if (layout.rows.width >= smallestOutlinedCell) {
        for (int from = top; from < bottom; ++from)
            for (int to = left; to < right; ++to)
                drawCell(painter, boxOf(from, to, from + 1, to + 1), from, to);
        return;
    }
    QImage cells(right - left, bottom - top, QImage::Format_RGB32);
    cells.fill(ink::empty);
    for (int from = top; from < bottom; ++from)
        for (int to = left; to < right; ++to)
            if (const std::uint64_t bytes = model().bytes[from][to])
                cells.setPixel(to - left, from - top, scaleColour(shareOfScale(bytes)).rgb());
    const QRectF box = boxOf(top, left, bottom, right);
    if (layout.rows.width < 1)
        cells = cells.scaled(box.size().toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    painter.drawImage(box, cells);
}

void MatrixFigure::drawCell(QPainter& painter, const QRectF& box, int from, int to) const {
    const std::uint64_t bytes = model().bytes[from][to];
    const QColor colour = bytes == 0 ? ink::empty : scaleColour(shareOfScale(bytes));
    const double gap = box.width() > 40 ? 2 : 1;
    const QRectF cell = box.adjusted(0, 0, -gap, -gap);
    painter.fillRect(cell, colour);
    const QColor writing = bytes == 0 ? ink::muted : readableOn(colour);
    if (cell.width() >= 78) {
        const bool local = model().parties[from].node == model().parties[to].node;
        drawFitting(painter, cell.translated(0, -8), {bytesText(bytes)}, {writing, 14, bytes > 0});
        drawFitting(painter, cell.translated(0, 10),
                    {percentText(bytes, model().total) + (local ? ", local" : ", remote")}, {writing, 10});
    } else if (cell.width() >= 44) {
        drawFitting(painter, cell, {bytesText(bytes), briefText(bytes)}, {writing, 10});
    } else if (cell.width() >= 21 && bytes > 0) {
        drawFitting(painter, cell, {briefText(bytes)}, {writing, cell.width() >= 28 ? 10 : 8});
    }
}

/// The labels before, and the totals after, the rows (vertical) or the columns (horizontal).
void MatrixFigure::drawMargins(QPainter& painter, const Layout& layout, Qt::Orientation side) const {
    const bool ofRows = side == Qt::Vertical;
    const auto turned = [ofRows](const QRectF& box) { return ofRows ? box : transposed(box); };
    const QRectF area = turned(layout.plot);
    const Bands& bands = ofRows ? layout.rows : layout.columns;
    const std::vector<std::uint64_t>& totals = ofRows ? model().sent : model().received;
    const double labels = ofRows ? rowLabels : columnLabels, after = ofRows ? rowTotals : columnTotals;
    const double largest = std::max<double>(std::ranges::max(totals), 1);
    const double labelRoom = ofRows ? 11 : textWidth(QString::number(model().parties.back().number), smallPrint) + 4;
    const int every = static_cast<int>(std::ceil(labelRoom / bands.width));

    const auto [first, last] = bands.within(area.top(), area.bottom());
    for (int index = first; index < last; ++index) {
        const double start = std::max(bands.edge(index), area.top());
        const double length = std::min(bands.edge(index + 1), area.bottom()) - start - (bands.width >= 12 ? 1 : 0);
        const MatrixModel::Party& party = model().parties[index];
        painter.fillRect(turned({area.left() - 5, start, 4, length}), nodeColour(party.node));
        if (index % every == 0 && length > bands.width / 2 - 1) {
            const QRectF label = turned({area.left() - labels - 3, start + length / 2 - 15, labels - 4, 30});
            drawText(painter, label, ofRows ? flushRight : Qt::Alignment(Qt::AlignCenter),
                     QString::number(party.number), {ink::text, party.number > 99 ? 9 : 10});
        }
        const QRectF total = turned({area.right() + 2, start, after - 2, length});
        if (bands.width >= (ofRows ? 11 : 22))
            drawFitting(painter, total, {bytesText(totals[index]), briefText(totals[index])},
                        {ink::text, ofRows || bands.width >= 29 ? 10 : 8});
        else
            painter.fillRect(turned({area.right() + 2, start, (after - 5) * totals[index] / largest, length}),
                             faded(ink::muted, 0.55));
    }
}

void MatrixFigure::drawScale(QPainter& painter) const {
    const QRectF box(frame().left(), frame().bottom() - colourBarHeight, frame().width(), colourBarHeight);
    constexpr double captionWidth = 78;
    drawText(painter, {box.left(), box.top(), captionWidth, 12}, flushLeft, "bytes read", smallPrint);
    Legend{{{"none", ink::empty}}}.draw(painter, box.adjusted(0, 0, 0, 3));
    if (model().largest == 0)
        return;
    const double least = logarithmic_ ? model().smallest : 0, most = model().largest;
    drawColourBar(painter, box.adjusted(captionWidth, 0, 0, 0), bytesText(least),
                  bytesText(logarithmic_ ? std::sqrt(least * most) : most / 2), bytesText(most));
}

QString MatrixFigure::describe(QPointF at) const {
    const Layout layout = layOut();
    const auto name = [this](int index) {
        const MatrixModel::Party& party = model().parties[index];
        const QString node = nodeName(run().machine, party.node);
        return unit() == CountedPer::node ? node : QString("core %1 (%2)").arg(party.number).arg(node);
    };
    const auto amount = [this](std::uint64_t bytes) {
        return QString("\n%1, %2 of all that was read")
            .arg(countText(bytes, "byte"), percentText(bytes, model().total));
    };
    const QRectF area = layout.plot;
    const int from = at.y() >= area.top() && at.y() < area.bottom() ? layout.rows.at(at.y()).value_or(-1) : -1;
    const int to = at.x() >= area.left() && at.x() < area.right() ? layout.columns.at(at.x()).value_or(-1) : -1;
    if (from >= 0 && to >= 0)
        return "From " + name(from) + " to " + name(to) + amount(model().bytes[from][to]) +
               "\nEach version of a block counts once for each " + unitName() + " that reads it";
    if (!area.adjusted(-rowLabels, -columnLabels, rowTotals, columnTotals).contains(at))
        return {};
    if (from >= 0)
        return "All from " + name(from) + amount(model().sent[from]);
    return to >= 0 ? "All to " + name(to) + amount(model().received[to]) : QString();
}

} // namespace nearfar::viz
