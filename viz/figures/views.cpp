#include "viz/figures/views.hpp"

#include "viz/figures/graph_figure.hpp"
#include "viz/figures/machine_figure.hpp"
#include "viz/figures/matrix_figure.hpp"
#include "viz/figures/octree_figure.hpp"
#include "viz/figures/timeline_figure.hpp"
#include "viz/figures/wording.hpp"

#include <QPainter>

namespace nearfar::viz {
namespace {

template <class Kind>
std::unique_ptr<Figure> make() {
    return std::make_unique<Kind>();
}

} // namespace

std::span<const View> views() {
    static constexpr std::array table{
        View{"octree", "Who owns which part of space. Drag to orbit", "Octree", make<OctreeFigure>, {640, 640}},
        View{"graph",
             "What each task waits for, and where that crosses nodes",
             "Task graph",
             make<GraphFigure>,
             {900, 520}},
        View{"timeline",
             "What each thread did when. Ctrl and the wheel zoom the rows",
             "Timeline",
             make<TimelineFigure>,
             {900, 520}},
        View{"matrix", "Who read how much from whom", "Traffic", make<MatrixFigure>, {600, 600}},
        View{"machine", "Where the threads sit and the data lies", "Machine", make<MachineFigure>, {800, 460}},
    };
    return table;
}

const View& view(std::string_view name) {
    return choose(views(), "view", name);
}

void paintSheet(QPainter& painter, const View& view, Figure& figure, const Run& run) {
    constexpr double captionHeight = 60, margin = 8;
    const QRectF sheet({}, view.sheetSize);
    painter.fillRect(sheet, ink::paper);
    const QRectF line(2 * margin, margin, sheet.width() - 4 * margin, 20);
    drawText(painter, line, flushLeft, text(view.title), {ink::text, 15, true});
    drawText(painter, line, flushRight,
             (run.simulated() ? "Simulated: " : "Measured: ") + secondsText(runTimes(run.repetitionSeconds).run),
             {ink::text, 13});
    drawText(painter, line.translated(0, 18), flushLeft, problemText(run), smallPrint);
    drawText(painter, line.translated(0, 31), flushLeft, policiesText(run), smallPrint);

    const QSizeF before = figure.size();
    figure.resize(sheet.size() - QSizeF(2 * margin, captionHeight + margin));
    painter.save();
    painter.translate(margin, captionHeight);
    figure.paint(painter);
    painter.restore();
    figure.resize(before);
}

} // namespace nearfar::viz
