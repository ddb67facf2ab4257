// xvfb-run -a bench_window    how fast the window answers a click, and draws large runs

#include "app/core/reproduce/eventify.hpp"
#include "app/gui/main_window.hpp"
#include "viz/figures/views.hpp"
#include "viz/figures/wording.hpp"
#include "viz/widgets/figure_widget.hpp"
#include "viz/widgets/parts.hpp"

#include <QApplication>
#include <QElapsedTimer>

#include <fmt/core.h>

#include <algorithm>

namespace nearfar::gui {
namespace {

template <class Work>
void report(const std::string& what, int repetitions, const Work& work) {
    std::vector<double> times;
    for (int repetition = 0; repetition < repetitions; ++repetition) {
        QElapsedTimer timer;
        timer.start();
        work(repetition);
        times.push_back(1e-6 * timer.nsecsElapsed());
    }
    std::ranges::sort(times);
    fmt::print("  {:<34} median {:>7.1f} ms, worst {:>7.1f} ms\n", what, times[times.size() / 2], times.back());
}

void settle(const Session& session) {
    while (session.isBusy())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
}

void timeViews(Session& session, const MainWindow& window, const Scenario& scenario) {
    session.run(scenario);
    settle(session);
    const Run& run = session.shown().current->run;
    fmt::print("{}; {}\n", viz::problemText(run).toStdString(), viz::policiesText(run).toStdString());
    report("preparing the views", 1, [&](int) { const viz::Exhibit exhibit(run); });
    for (QWidget* child : window.findChildren<QWidget*>()) {
        auto* widget = dynamic_cast<viz::FigureWidget*>(child);
        if (!widget)
            continue;
        viz::Figure& figure = widget->figure();
        const std::string name(widget->view().name);
        const QPointF centre = widget->rect().center();
        report(name + ", still", 5, [&](int) { widget->repaint(); });
        report(name + ", tooltip", 15, [&](int step) { figure.describe(centre + QPointF(5 * step, step)); });
        figure.setMoving(true);
        report(name + ", zooming and dragging", 15, [&](int) {
            figure.zoom(centre, 1.1, false);
            figure.drag({5, 1});
            widget->repaint();
        });
        figure.setMoving(false);
        figure.resetView();
    }
}

} // namespace
} // namespace nearfar::gui

int main(int argc, char** argv) {
    using namespace nearfar::gui;
    QApplication application(argc, argv);
    nearfar::viz::applyLook(application);
    Session session(NEARFAR_PROGRAM);
    MainWindow window(session);
    QObject::connect(&session, &Session::failed, [](const QString& message) { qFatal("%s", qPrintable(message)); });
    window.show();

    timeViews(session, window, nearfar::eventifyScenario());
    report("from a toggle to all views redrawn", 15, [&](int step) {
        session.change("pinning", step % 2 == 0 ? "compact" : "none");
        settle(session);
    });
    timeViews(
        session, window,
        {.count = 13'000, .order = 0, .depth = 5, .tile = 1, .m2l = "pair", .machine = "broadwell-4s", .threads = 112});
    timeViews(session, window, {.count = 1'000'000, .machine = "broadwell-4s"});
}
