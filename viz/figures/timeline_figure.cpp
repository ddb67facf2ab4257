#include "viz/figures/timeline_figure.hpp"

#include "viz/figures/drawing.hpp"
#include "viz/figures/wording.hpp"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nearfar::viz {
namespace {

using Row = TimelineModel::Row;
using Steal = TimelineModel::Steal;

constexpr double nodeBand = 15, seatsWidth = 104, axisHeight = 20, utilizationGap = 6;
constexpr std::size_t mostArrows = 60;

std::span<const Steal> between(const std::vector<Steal>& steals, double from, double to) {
    return {std::ranges::lower_bound(steals, from, {}, &Steal::time),
            std::ranges::upper_bound(steals, to, {}, &Steal::time)};
}

std::vector<QRgb> kindColours(std::size_t kinds) {
    std::vector<QRgb> colours(kinds);
    for (std::size_t kind = 0; kind < kinds; ++kind)
        colours[kind] = kindColour(kind).rgb();
    return colours;
}

/// A pixel for each column: the kinds' colours by their shares, as strong as the square root of the time in tasks.
/// In plain proportion, a thread that runs tasks for a tenth of its time could not be told from an idle one.
QImage blended(const std::vector<float>& shares, const std::vector<QRgb>& colours, int columns) {
    const QRgb idle = ink::empty.rgb();
    QImage strip(columns, 1, QImage::Format_RGB32);
    auto* pixels = reinterpret_cast<QRgb*>(strip.bits());
    const float* share = shares.data();
    for (int column = 0; column < columns; ++column) {
        float red = qRed(idle) + 0.5F, green = qGreen(idle) + 0.5F, blue = qBlue(idle) + 0.5F;
        const float boost = 1 / std::sqrt(std::max(std::reduce(share, share + colours.size()), 1e-6F));
        for (const QRgb colour : colours) {
            const float weight = *share++ * boost;
            red += weight * (qRed(colour) - qRed(idle));
            green += weight * (qGreen(colour) - qGreen(idle));
            blue += weight * (qBlue(colour) - qBlue(idle));
        }
        pixels[column] = qRgb(red, green, blue);
    }
    return strip;
}

/// With as many decimals as tell it from its neighbours.
QString tickText(double nanoseconds, double step, double largest) {
    static constexpr std::array units{" ns", " µs", " ms", " s"};
    const int unit = std::clamp(static_cast<int>(std::log10(largest) / 3), 0, 3);
    const double scale = std::pow(1000, unit);
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(step / scale) - 1e-9)));
    return nanoseconds == 0 ? "0" : QString::number(nanoseconds / scale, 'f', decimals) + units[unit];
}

void drawArrow(QPainter& painter, double x, double fromY, double toY, const QColor& colour) {
    const double head = toY > fromY ? -5 : 5;
    painter.setPen(QPen(colour, 1));
    painter.drawLine(QPointF(x, fromY), QPointF(x, toY + head));
    drawMark(painter, {x - 2, fromY - 2, 4, 4}, Mark::dot, colour);
    drawMark(painter, {x - 3, toY + head, 6, -head}, Mark::wedge, colour);
}

} // namespace

struct TimelineFigure::Layout {
    QRectF plot, utilization;
    Bands rows;
    double from = 0, to = 1;
    int columns = 1; ///< Pixels of the device across the plot.

    double xOf(double time) const { return plot.left() + (time - from) / (to - from) * plot.width(); }
    double timeAt(double x) const { return from + (x - plot.left()) / plot.width() * (to - from); }
    std::pair<int, int> visibleRows() const { return rows.within(plot.top(), plot.bottom()); }
    QRectF rowBox(int row) const {
        const double top = std::round(rows.edge(row)), gap = rows.width >= 14 ? 2 : rows.width >= 5 ? 1 : 0;
        return {plot.left(), top, plot.width(), std::round(rows.edge(row + 1)) - top - gap};
    }
};

void TimelineFigure::show(Shown shown) {
    const auto [from, to] = visibleTime();
    Figure::show(std::move(shown));
    axisEnd_ = std::max<double>(exhibit().timeline.duration(), 10);
    if (marksBaseline())
        axisEnd_ = std::max<double>(axisEnd_, shown_.baseline->timeline.duration());
    if (x_.length() < 1) { // The same stretch of time stays in view, if the new run has it.
        const double length = std::min((to - from) / axisEnd_, 1.0);
        x_.from = std::min(from / axisEnd_, 1 - length);
        x_.to = x_.from + length;
    }
}

// The axis makes room for a slower baseline, so that a gain can be seen, unless that would squash the run.
bool TimelineFigure::marksBaseline() const {
    return shown_.baseline && shown_.baseline->timeline.duration() < 3 * exhibit().timeline.duration();
}

void TimelineFigure::zoom(QPointF at, double factor, bool across) {
    const QPointF anchor = shareOfPlot(at);
    if (across || at.x() < plot().left())
        y_.zoom(anchor.y(), factor, static_cast<double>(exhibit().timeline.rows().size()) / 2);
    else
        x_.zoom(anchor.x(), factor, axisEnd_ / 10);
}

Legend TimelineFigure::legend() const {
    Legend legend;
    for (const TaskKind& kind : run().steps.back().graph.kinds)
        legend.entries.push_back({text(kind.name), kindColour(legend.entries.size())});
    legend.entries.push_back({"idle or scheduling", ink::empty});
    if (steals_) {
        legend.entries.push_back({"steal in a node", ink::text, Mark::wedge});
        legend.entries.push_back({"steal across nodes", ink::remote, Mark::wedge});
    }
    return legend;
}

QRectF TimelineFigure::plot() const {
    const QRectF all = frame().adjusted(seatsWidth, 2, -4, -axisHeight - legend().height(frame().width()));
    return all.adjusted(0, std::round(std::clamp(all.height() * 0.18, 30.0, 110.0)), 0, 0);
}

TimelineFigure::Layout TimelineFigure::layOut() const {
    const QRectF area = plot(), whole = content();
    const int rows = static_cast<int>(exhibit().timeline.rows().size());
    const auto [from, to] = visibleTime();
    return {.plot = area,
            .utilization = {QPointF(area.left(), frame().top() + 2), area.topRight() - QPointF(0, utilizationGap)},
            .rows = {whole.top(), whole.height() / rows, rows},
            .from = from,
            .to = to};
}

void TimelineFigure::draw(QPainter& painter) const {
    Layout layout = layOut();
    layout.columns = std::max(1, qRound(layout.plot.width() * painter.deviceTransform().m11()));
    drawUtilization(painter, layout, drawRows(painter, layout));
    if (steals_)
        drawSteals(painter, layout);
    drawSeats(painter, layout);
    drawAxis(painter, layout);
    if (marksBaseline())
        drawBaseline(painter, layout);
    if (exhibit().timeline.duration() == 0)
        drawText(painter, layout.utilization, Qt::AlignCenter, "This run has no tasks", {ink::muted});
    legend().draw(painter, frame());
}

/// Gives the sum of all rows' shares.
std::vector<float> TimelineFigure::drawRows(QPainter& painter, const Layout& layout) const {
    const TimelineModel& model = exhibit().timeline;
    const std::vector<QRgb> colours = kindColours(model.kinds());
    const Clip clip(painter, layout.plot);
    painter.setRenderHint(QPainter::Antialiasing, false);
    std::vector<float> busy(layout.columns * model.kinds());
    std::vector<float> pending(busy.size()); // Rows thinner than a pixel are blended with the next.
    int pendingRows = 0;
    for (int row = 0; row < layout.rows.count; ++row) {
        const std::vector<float> shares = model.shares(model.rows()[row], layout.from, layout.to, layout.columns);
        const float weight = 1.0F / static_cast<float>(++pendingRows);
        for (std::size_t at = 0; at < shares.size(); ++at) {
            busy[at] += shares[at];
            pending[at] += weight * (shares[at] - pending[at]);
        }
        const QRectF box = layout.rowBox(row);
        if (box.height() < 1)
            continue;
        pendingRows = 0;
        if (box.intersects(layout.plot)) {
            painter.drawImage(box, blended(pending, colours, layout.columns));
            drawWideTasks(painter, layout, row);
        }
    }
    return busy;
}

void TimelineFigure::drawWideTasks(QPainter& painter, const Layout& layout, int row) const {
    const QRectF box = layout.rowBox(row);
    const auto spans = exhibit().timeline.rows()[row].between(layout.from, layout.to);
    if (box.height() < 4 || static_cast<double>(spans.size()) > box.width() / 4)
        return;
    for (const TimelineModel::Span& span : spans) {
        const double left = std::max(layout.xOf(span.start), box.left() - 1);
        const double width = std::min(layout.xOf(span.end), box.right() + 1) - left;
        if (width >= 4)
            painter.fillRect(QRectF(left, box.top(), 1, box.height()), faded(ink::paper, 0.7));
        if (width < 32 || box.height() < 12)
            continue;
        const QString name = text(run().steps[span.step].graph.kinds[span.kind].name);
        drawFitting(painter, {left + 2, box.top(), width - 4, box.height()},
                    {name + "  " + secondsText(1e-9 * (span.end - span.start)), name},
                    {readableOn(kindColour(span.kind)), 10});
    }
}

/// Arrows from the victims while they are few; otherwise a mark on the thief's row, at most one in a few pixels.
void TimelineFigure::drawSteals(QPainter& painter, const Layout& layout) const {
    const TimelineModel& model = exhibit().timeline;
    const auto [first, last] = layout.visibleRows();
    std::size_t visible = 0;
    for (int row = first; row < last; ++row)
        for (const auto* steals : {&model.rows()[row].localSteals, &model.rows()[row].remoteSteals})
            visible += between(*steals, layout.from, layout.to).size();

    const Clip clip(painter, layout.plot);
    const double size = std::clamp(layout.rows.width * 0.3, 1.0, 5.0);
    for (const bool remote : {false, true})
        for (int row = first; row < last; ++row) {
            const QRectF box = layout.rowBox(row);
            const QColor colour = remote ? ink::remote : ink::text;
            auto steals = between(remote ? model.rows()[row].remoteSteals : model.rows()[row].localSteals, layout.from,
                                  layout.to);
            while (!steals.empty() && box.height() >= 1) {
                const double x = layout.xOf(steals.front().time);
                if (visible <= mostArrows) {
                    const QRectF victim = layout.rowBox(static_cast<int>(model.rowOf(steals.front().victim)));
                    drawArrow(painter, x, victim.center().y(), box.center().y(), colour);
                    steals = steals.subspan(1);
                    continue;
                }
                if (size >= 3)
                    drawMark(painter, {x - size / 2, box.top(), size, size}, Mark::wedge, colour);
                else
                    painter.fillRect(QRect(qRound(x), qRound(box.top()), 1, qRound(size)), colour);
                steals = {std::ranges::upper_bound(steals, layout.timeAt(x + size + 2), {}, &Steal::time),
                          steals.end()};
            }
        }
}

void TimelineFigure::drawUtilization(QPainter& painter, const Layout& layout, const std::vector<float>& busy) const {
    const QRectF box = layout.utilization;
    const std::size_t kinds = exhibit().timeline.kinds();
    const double width = box.width() / layout.columns, perThread = box.height() / layout.rows.count;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(box, ink::empty);
    for (int column = 0; column < layout.columns; ++column) {
        double top = box.bottom();
        for (std::size_t kind = 0; kind < kinds; ++kind) {
            const double height = busy[column * kinds + kind] * perThread;
            top -= height;
            if (height > 0)
                painter.fillRect(QRectF(box.left() + column * width, top, width, height), kindColour(kind));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF labels(frame().left(), box.top() - 2, seatsWidth - 5, box.height() + 4);
    drawText(painter, labels, flushLeft, "threads in tasks", smallPrint);
    drawText(painter, labels, Qt::AlignRight | Qt::AlignTop, QString::number(layout.rows.count), smallPrint);
    drawText(painter, labels, Qt::AlignRight | Qt::AlignBottom, "0", smallPrint);
}

/// A label for each row, or where the rows are too thin for that, for each node.
void TimelineFigure::drawSeats(QPainter& painter, const Layout& layout) const {
    const std::vector<Row>& rows = exhibit().timeline.rows();
    const QRectF margin(frame().left(), layout.plot.top(), seatsWidth - 5, layout.plot.height());
    const bool labelsRows = layout.rows.width >= 9;
    double labelledTo = margin.top() - 3;
    const auto label = [&](double y, const QString& left, const QString& right) {
        const QRectF box(margin.left() + nodeBand + 4, y - 4.5, margin.width() - nodeBand - 4, 9);
        if (box.top() < labelledTo - 1 || box.bottom() > margin.bottom() + 3)
            return;
        labelledTo = box.bottom() + (labelsRows ? 0 : 2);
        const int size = labelsRows && layout.rows.width < 11 ? 9 : 10;
        drawText(painter, box, flushLeft, left, {ink::text, size});
        drawText(painter, box, flushRight, right, {ink::muted, size});
    };

    const auto [first, last] = layout.visibleRows();
    for (int begin = first, end = first; begin < last; begin = end) {
        const int node = rows[begin].seat.node;
        for (; end < last && rows[end].seat.node == node; ++end)
            if (labelsRows)
                label(layout.rowBox(end).center().y(), QString("T%1").arg(rows[end].worker),
                      rows[end].seat.pinned() ? QString("core %1").arg(rows[end].seat.core) : "unpinned");
        const double top = std::round(layout.rows.edge(begin));
        const QRectF band = margin & QRectF(margin.left(), top, nodeBand, layout.rowBox(end - 1).bottom() - top);
        fillRounded(painter, band, 2, nodeColour(node));
        const QString name = nodeName(run().machine, node);
        if (band.height() >= 46)
            drawUpright(painter, band, {name}, {ink::paper, 10, true});
        else if (labelsRows || band.height() >= 12)
            drawFitting(painter, band, {name.section(' ', 1)}, {ink::paper, 9});
        if (!labelsRows)
            label(band.center().y(), band.height() >= 12 ? countText(exhibit().graph.threadsOn[node], "thread") : name,
                  {});
        if (begin > first && band.height() >= 16)
            painter.fillRect(QRectF(layout.plot.left(), top - 1, layout.plot.width(), 1), ink::muted);
    }
}

void TimelineFigure::drawAxis(QPainter& painter, const Layout& layout) const {
    const double y = layout.plot.bottom();
    painter.fillRect(QRectF(layout.plot.left(), y, layout.plot.width(), 1), ink::rule);
    drawText(painter, {frame().left(), y + 4, seatsWidth - 10, 13}, flushLeft,
             run().simulated() ? "simulated time" : "measured time", smallPrint);
    const double step = std::max(1.0, roundStep((layout.to - layout.from) * 80 / layout.plot.width()));
    for (auto tick = static_cast<std::int64_t>(std::ceil(layout.from / step)); tick * step <= layout.to; ++tick) {
        const double x = layout.xOf(tick * step);
        const QString label = tickText(tick * step, step, layout.to);
        const double half = textWidth(label, smallPrint) / 2;
        painter.fillRect(QRectF(std::floor(x), y, 1, 4), ink::muted);
        if (x + half < size().width() && x - half > layout.plot.left() - 16)
            drawText(painter, {x - half, y + 4, 2 * half, 13}, Qt::AlignCenter, label, smallPrint);
    }
}

void TimelineFigure::drawBaseline(QPainter& painter, const Layout& layout) const {
    const Nanoseconds end = shown_.baseline->timeline.duration();
    const double x = layout.xOf(end);
    if (x < layout.plot.left() || x > layout.plot.right() + 0.5)
        return;
    painter.setPen(QPen(ink::text, 1.2, Qt::DashLine));
    painter.drawLine(QPointF(x, layout.utilization.top()), QPointF(x, layout.plot.bottom()));
    const QString label = "previous run " + secondsText(1e-9 * end);
    const double width = textWidth(label, smallPrint) + 8;
    const QRectF box(x - width - 3 > layout.plot.left() ? x - width - 3 : x + 3, layout.utilization.top() + 2, width,
                     14);
    fillRounded(painter, box, 3, faded(ink::paper, 0.9));
    drawText(painter, box, Qt::AlignCenter, label, {ink::text, 10});
}

QString TimelineFigure::describeRow(const Row& row) const {
    double busy = 0;
    const TimelineModel& model = exhibit().timeline;
    for (const float share : model.shares(row, 0, std::max<double>(model.duration(), 1), 1))
        busy += share;
    return QString("Thread %1\n%2 core %3 (CPU %4) of %5\n%6, in tasks for %7 of the run\n%8 in its node, %9 across")
        .arg(QString::number(row.worker), row.seat.pinned() ? "Pinned to" : "Unpinned; started on",
             QString::number(row.seat.core), QString::number(run().machine.pus[row.seat.pu].osIndex),
             nodeName(run().machine, row.seat.node), countText(row.spans.size(), "task"), percentText(busy, 1),
             countText(row.localSteals.size(), "steal"), countText(row.remoteSteals.size()));
}

QString TimelineFigure::describe(QPointF at) const {
    const Layout layout = layOut();
    const std::vector<Row>& rows = exhibit().timeline.rows();
    const double time = layout.timeAt(at.x());
    if (layout.utilization.contains(at)) {
        const auto busy = std::ranges::count_if(rows, [&](const Row& row) { return !row.between(time, time).empty(); });
        return QString("At %1\n%2 of %3 in a task")
            .arg(secondsText(1e-9 * time), countText(busy), countText(rows.size(), "thread"));
    }
    const std::optional<int> index = layout.rows.at(at.y());
    if (!index || at.y() < layout.plot.top() || at.y() > layout.plot.bottom() || at.x() > layout.plot.right())
        return {};
    const Row& row = rows[*index];
    if (at.x() < layout.plot.left())
        return describeRow(row);
    const auto spans = row.between(layout.timeAt(at.x() - 0.5), layout.timeAt(at.x() + 0.5));
    if (spans.empty())
        return QString("Idle or scheduling\nThread %1 at %2").arg(row.worker).arg(secondsText(1e-9 * time));
    const TimelineModel::Span& span = spans[spans.size() / 2];
    return taskDescription(run(), run().steps[span.step], span.task) +
           (spans.size() > 1 ? QString("\nOne of %1 in this pixel").arg(countText(spans.size(), "task")) : "");
}

} // namespace nearfar::viz
