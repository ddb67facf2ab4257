#include "viz/figures/matrix_figure.hpp"
#include "viz/figures/octree_figure.hpp"
#include "viz/figures/sweep_figure.hpp"
#include "viz/figures/timeline_figure.hpp"
#include "viz/figures/wording.hpp"
#include "viz/gl/gl_renderer.hpp"
#include "viz/widgets/panel.hpp"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

namespace nearfar::viz {
namespace {

void addOptions(Panel* panel, OctreeFigure* octree) {
    if (std::unique_ptr<SceneRenderer> renderer = makeGlRenderer())
        octree->useRenderer(std::move(renderer));
    QComboBox* colouring = panel->addMenu("Colour by", choicesOf(colourings()),
                                          [octree](int index) { octree->useColouring(colourings()[index]); });
    QSlider* level = panel->addSlider("Level", "The level whose boxes are drawn; the root is 0", 1,
                                      [octree](int chosen) { octree->chooseLevel(chosen); });
    panel->addSlider("Clip", "Cut away the front, to look inside", 100,
                     [octree](int percent) { octree->clip(percent / 100.0); });
    panel->addSlider("Apart", "Pull the threads' parts apart", 100,
                     [octree](int percent) { octree->pullApart(percent / 100.0); });
    const auto label = [panel, level] {
        panel->findChild<QLabel*>(level->objectName())->setText(QString("Level %1").arg(level->value()));
    };
    QObject::connect(level, &QSlider::valueChanged, panel, label);
    panel->whenPresented([=](const Shown& shown) {
        const QSignalBlocker quiet(level);
        colouring->setCurrentText(text(octree->colouring().name));
        level->setMaximum(shown.current->octree.deepestLevel);
        level->setValue(octree->level());
        label();
    });
}

void addGraphOptions(Panel* panel) {
    QPushButton* path = panel->addSwitch(
        "Critical path", "Light up the longest chain of tasks that wait for each other",
        [panel](bool on) { emit panel->widget().wished(on ? selected::CriticalPath{} : Selection()); });
    panel->whenPresented(
        [path](const Shown& shown) { path->setChecked(shown.selected<selected::CriticalPath>() != nullptr); });
}

void addOptions(Panel* panel, TimelineFigure* timeline) {
    panel->addMenu("Colour by",
                   {{"By kind", "Colour each task by its operator"},
                    {"By remote data", "Colour each task by where the data that it first read came from"}},
                   [timeline](int index) { timeline->colourByData(index == 1); });
    panel
        ->addSwitch("Steals", "Mark the tasks that a thread took from another",
                    [timeline](bool on) { timeline->showSteals(on); })
        ->setChecked(true);
}

void addOptions(Panel* panel, MatrixFigure* matrix) {
    panel->addMenu("Count",
                   {{"Bytes", "The bytes that were read"},
                    {"Transfers", "The blocks that were read"},
                    {"Steals", "The tasks that were stolen"}},
                   [matrix](int index) { matrix->count(static_cast<Measure>(index)); });
    QPushButton* cores = panel->addSwitch("Cores", "Count between cores, in place of nodes", [matrix](bool on) {
        matrix->countPer(on ? CountedPer::core : CountedPer::node);
    });
    panel->addSwitch("Log", "Use a logarithmic colour scale", [matrix](bool on) { matrix->useLogScale(on); });
    QPushButton* difference = panel->addSwitch("Δ", "Show the difference from the baseline",
                                               [matrix](bool on) { matrix->showDifference(on); });
    difference->setAccessibleName("Difference");
    panel->whenPresented([=](const Shown& shown) {
        cores->setChecked(matrix->unit() == CountedPer::core);
        difference->setEnabled(shown.baseline != nullptr);
    });
}

void addOptions(Panel* panel, SweepFigure* sweep) {
    panel->addMenu("Plot",
                   {{"Time", "The run time"},
                    {"Speed-up", "The time on one thread over the run time"},
                    {"Efficiency", "The speed-up over the threads"}},
                   [sweep](int index) { sweep->plotAs(static_cast<SweepFigure::Quantity>(index)); });
}

} // namespace

Panel* makePanel(std::string_view name) {
    auto* panel = new Panel(view(name));
    if (name == "octree")
        addOptions(panel, &panel->figure<OctreeFigure>());
    else if (name == "graph")
        addGraphOptions(panel);
    else if (name == "timeline")
        addOptions(panel, &panel->figure<TimelineFigure>());
    else if (name == "matrix")
        addOptions(panel, &panel->figure<MatrixFigure>());
    else if (name == "sweep")
        addOptions(panel, &panel->figure<SweepFigure>());
    return panel;
}

} // namespace nearfar::viz
