#include "viz/widgets/dashboard.hpp"

#include "viz/figures/matrix_figure.hpp"
#include "viz/figures/octree_figure.hpp"
#include "viz/figures/timeline_figure.hpp"
#include "viz/figures/wording.hpp"
#include "viz/gl/gl_renderer.hpp"
#include "viz/widgets/parts.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>

namespace nearfar::viz {
namespace {

template <class Kind>
Kind& figureOf(const Dashboard::Panel& panel) {
    return static_cast<Kind&>(panel.figure->figure());
}

QPushButton* addSwitch(const Dashboard::Panel& panel, const QString& label, const QString& summary,
                       const std::function<void(bool)>& apply) {
    QPushButton* button = makeToggle(label, summary);
    button->setProperty("role", "option");
    panel.options->addWidget(button);
    QObject::connect(button, &QPushButton::toggled, panel.figure, [apply, panel](bool on) {
        apply(on);
        panel.figure->update();
    });
    return button;
}

QSplitter* split(Qt::Orientation orientation, QWidget* first, int firstShare, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(gutter);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes({firstShare * 100, (100 - firstShare) * 100});
    return splitter;
}

} // namespace

Dashboard::Dashboard() {
    const Panel octree = addPanel("octree"), graph = addPanel("graph");
    const Panel timeline = addPanel("timeline"), matrix = addPanel("matrix");
    addOctreeOptions(octree);
    addSwitch(timeline, "Steals", "Mark the tasks that a thread took from another", [timeline](bool on) {
        figureOf<TimelineFigure>(timeline).showSteals(on);
    })->setChecked(true);
    perCore_ = addSwitch(matrix, "Cores", "Count between cores, in place of nodes", [matrix](bool on) {
        figureOf<MatrixFigure>(matrix).countPer(on ? CountedPer::core : CountedPer::node);
    });
    addSwitch(matrix, "Log", "Use a logarithmic colour scale",
              [matrix](bool on) { figureOf<MatrixFigure>(matrix).useLogScale(on); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(split(Qt::Vertical, split(Qt::Horizontal, octree.frame, 37, graph.frame), 51,
                            split(Qt::Horizontal, timeline.frame, 69, matrix.frame)));
}

Dashboard::Panel Dashboard::addPanel(std::string_view name) {
    const View& shown = view(name);
    const Panel panel{makeCard(), new FigureWidget(shown), new QHBoxLayout,
                      makeToggle("⤢", "Give this view all the room, or take it back")};
    panel.figure->setMinimumSize(220, 170);
    panel.enlarge->setProperty("role", "option");
    panel.enlarge->setAccessibleName("Enlarge " + text(shown.title));
    connect(panel.enlarge, &QPushButton::toggled, this, [this, panel](bool large) { enlarge(panel.frame, large); });

    QLabel* title = makeLabel(text(shown.title), "title");
    title->setToolTip(
        plainTooltip(text(shown.summary) + "\nWheel or W, S: zoom. Drag or A, D: move. Double click: reset."));
    auto* header = new QHBoxLayout;
    header->setContentsMargins(8, 4, 4, 0);
    header->setSpacing(4);
    header->addWidget(title, 1);
    header->addLayout(panel.options);
    header->addWidget(panel.enlarge);
    auto* layout = new QVBoxLayout(panel.frame);
    layout->setContentsMargins(2, 1, 2, 2);
    layout->setSpacing(2);
    layout->addLayout(header);
    layout->addWidget(panel.figure);
    return panels_.emplace_back(panel);
}

void Dashboard::addOctreeOptions(const Panel& panel) {
    auto* octree = &figureOf<OctreeFigure>(panel);
    if (std::unique_ptr<SceneRenderer> renderer = makeGlRenderer())
        octree->useRenderer(std::move(renderer));

    colouring_ = new QComboBox;
    explain(*colouring_, "Colour by", "What the colours stand for");
    addChoices(*colouring_, choicesOf(colourings()));
    connect(colouring_, &QComboBox::currentIndexChanged, this, [octree, panel](int index) {
        octree->useColouring(colourings()[index]);
        panel.figure->update();
    });
    level_ = new QSpinBox;
    level_->setPrefix("level ");
    explain(*level_, "Level", "The level whose boxes are drawn; the root is 0");
    connect(level_, &QSpinBox::valueChanged, this, [octree, panel](int level) {
        octree->chooseLevel(level);
        panel.figure->update();
    });
    panel.options->addWidget(colouring_);
    panel.options->addWidget(level_);
}

void Dashboard::enlarge(const QWidget* frame, bool large) {
    for (const Panel& panel : panels_)
        if (large && panel.frame != frame)
            panel.enlarge->setChecked(false);
    for (const Panel& panel : panels_) {
        panel.frame->setVisible(!large || panel.frame == frame);
        panel.frame->parentWidget()->setVisible(!large || panel.frame->parentWidget() == frame->parentWidget());
    }
}

void Dashboard::present(const Shown& shown) {
    for (const Panel& panel : panels_)
        panel.figure->present(shown);
    const QSignalBlocker quietColouring(colouring_), quietLevel(level_), quietUnit(perCore_);
    const auto& octree = figureOf<OctreeFigure>(panels_.front());
    colouring_->setCurrentText(text(octree.colouring().name));
    level_->setMaximum(shown.current->octree.deepestLevel);
    level_->setValue(octree.level());
    perCore_->setChecked(figureOf<MatrixFigure>(panels_.back()).unit() == CountedPer::core);
}

} // namespace nearfar::viz
