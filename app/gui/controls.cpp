#include "app/gui/controls.hpp"

#include "app/core/experiment.hpp"
#include "app/gui/setup.hpp"
#include "engine/model/limits.hpp"
#include "viz/figures/wording.hpp"
#include "viz/widgets/figure_widget.hpp"
#include "viz/widgets/parts.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QWheelEvent>

#include <algorithm>

namespace nearfar::gui {
namespace {

using viz::text;

constexpr std::array<std::string_view, 3> toggledKeys{"pinning", "stealing", "placement"};
constexpr std::array<std::string_view, 5> otherMainKeys{"machine", "input", "generate", "count", "threads"};

/// Lets the wheel scroll the column, where Qt would change the value under the pointer and start a run.
template <class Base>
class Unscrolled : public Base {
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QString titleOf(std::string_view name) {
    QString title = text(name).section(':', 0, 0);
    return title.replace(0, 1, title[0].toUpper());
}

void explainField(QWidget& widget, std::string_view key) {
    widget.setObjectName(text(key));
    viz::explain(widget, titleOf(key), text(scenarioField(key).summary));
}

QString twoLinesOn(const Machine& machine) {
    QString summary = text(machine.summary);
    if (summary.contains(": ")) // A preset's own summary ends with its counts.
        return summary.replace(": ", ":\n");
    return (summary + '\n' + viz::countText(machine.nodes.size(), "node") + ", " +
            viz::countText(machine.cores.size(), "core") + ", " + viz::countText(machine.pus.size(), "hardware thread"))
        .trimmed();
}

QComboBox* makeBox(std::string_view key) {
    auto* box = new Unscrolled<QComboBox>;
    explainField(*box, key);
    box->setFocusPolicy(Qt::StrongFocus);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMaxVisibleItems(20);
    return box;
}

/// Adds an item for a value that the box does not list, such as a file.
void select(QComboBox& box, const QString& value) {
    if (box.findData(value) < 0) {
        box.insertItem(0, value.section('/', -1), value);
        box.setItemData(0, viz::plainTooltip(value), Qt::ToolTipRole);
    }
    box.setCurrentIndex(box.findData(value));
}

} // namespace

Controls::Controls() : column_(new QVBoxLayout), diagram_(new viz::FigureWidget(viz::view("machine"))) {
    column_->setContentsMargins(10, 2, 10, 8);
    column_->setSpacing(4);
    addMachine();
    addInput();
    addThreads();
    for (const std::string_view key : toggledKeys)
        addToggles(key);
    addMore();
    column_->addStretch();

    QWidget* card = viz::makeCard();
    card->setLayout(column_);
    setWidget(card);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(std::max(292, card->minimumSizeHint().width() + 16));
}

void Controls::resizeEvent(QResizeEvent* event) {
    // It takes what the closed controls leave, and keeps that when More opens.
    diagram_->setFixedHeight(std::clamp(height() - 30 * fontMetrics().height(), 120, 240));
    QScrollArea::resizeEvent(event);
}

void Controls::reflect(const Scenario& scenario, const Run* run, const QString& prefix) {
    machine_->setItemText(machine_->findData("host"), prefix.isEmpty() ? "This computer" : prefix);
    for (const auto& reflector : reflectors_)
        reflector(scenario, run);
}

QHBoxLayout* Controls::addHeading(const QString& title) {
    column_->addSpacing(6);
    auto* row = new QHBoxLayout;
    QLabel* label = viz::makeLabel(title, "title");
    label->setMinimumWidth(62);
    row->addWidget(label);
    column_->addLayout(row);
    return row;
}

QWidget* Controls::makeNote(std::string_view key) {
    QLabel* note = viz::makeLabel({}, "note");
    note->setObjectName(text(key) + " note");

    reflectors_.emplace_back([note, key](const Scenario&, const Run* run) {
        note->setText(run ? text(noteOn(key, *run)) : QString());
        note->setVisible(!note->text().isEmpty());
    });
    return note;
}

/// The names that `key` takes, the files that have been opened as `fileKey`, and an item that opens another.
QComboBox* Controls::makeSourceBox(const QString& key, const QString& fileKey) {
    QComboBox* box = makeBox(key.toStdString());
    viz::addChoices(*box, optionChoices(key.toStdString(), policies_));
    const int names = box->count();
    box->insertSeparator(names);
    box->addItem("Open a file…");
    connect(box, &QComboBox::activated, this, [=, this](int index) {
        if (index == box->count() - 1)
            emit fileWanted(fileKey);
        else
            emit changed(index < box->count() - 2 - names ? fileKey : key, box->itemData(index).toString());
    });
    return box;
}

void Controls::addMachine() {
    QComboBox* box = machine_ = makeSourceBox("machine", "machine");
    addHeading("Machine")->addWidget(box, 1);
    QLabel* summary = viz::makeLabel({}, "hint");
    summary->setMinimumWidth(1);
    summary->setAlignment(Qt::AlignTop);
    summary->setFixedHeight(28); // Two lines, so that the controls under it stay where they are.
    column_->addWidget(summary);
    column_->addWidget(diagram_);
    reflectors_.emplace_back([box, summary](const Scenario& scenario, const Run* run) {
        select(*box, text(scenario.machine));
        summary->setText(run ? twoLinesOn(run->machine) : QString());
        summary->setToolTip(viz::plainTooltip(summary->text()));
    });
}

void Controls::addInput() {
    QComboBox* box = makeSourceBox("generate", "input");
    viz::explain(*box, "Input", "Generated particles, or a file. You can also drop a file on the window");
    QHBoxLayout* row = addHeading("Input");
    row->addWidget(box, 1);
    QWidget* count = makeEditor(scenarioField("count"));
    count->setFixedWidth(76);
    row->addWidget(count);
    column_->addWidget(makeNote("input"));
    reflectors_.emplace_back([box, count](const Scenario& scenario, const Run*) {
        select(*box, text(scenario.input.empty() ? scenario.generate : scenario.input));
        count->setVisible(scenario.input.empty());
    });
}

void Controls::addThreads() {
    auto* slider = new Unscrolled<QSlider>;
    auto* number = new Unscrolled<QSpinBox>;
    explainField(*slider, "threads");
    explainField(*number, "threads");
    slider->setOrientation(Qt::Horizontal);
    slider->setPageStep(1);
    number->setRange(1, limits::threads);
    number->setKeyboardTracking(false);
    number->setFocusPolicy(Qt::StrongFocus);
    addHeading("Threads")->addWidget(number, 0, Qt::AlignRight);
    column_->addWidget(slider);

    const auto ask = [this](int threads) { emit changed("threads", QString::number(threads)); };
    connect(slider, &QSlider::valueChanged, this, ask);
    connect(number, &QSpinBox::valueChanged, this, ask);
    connect(slider, &QSlider::sliderPressed, this, [this] { emit sliding(true); });
    connect(slider, &QSlider::sliderReleased, this, [this] { emit sliding(false); });
    reflectors_.emplace_back([slider, number](const Scenario& scenario, const Run* run) {
        const QSignalBlocker quietSlider(slider), quietNumber(number);
        const int threads = scenario.threads.value_or(run ? run->scenario.threads.value_or(1) : 1);
        if (!slider->isSliderDown())
            slider->setRange(1, std::max({threads, run ? static_cast<int>(run->machine.pus.size()) : 0, 2}));
        slider->setValue(threads);
        if (number->value() != threads)
            number->setValue(threads);
    });
}

void Controls::addToggles(std::string_view key) {
    addHeading(titleOf(key))->addWidget(makeNote(key), 0, Qt::AlignRight);
    const std::vector<Choice> choices = optionChoices(key, policies_);
    const int columns = choices.size() % 4 == 0 ? 4 : 3;
    auto* grid = new QGridLayout;
    grid->setSpacing(3);
    column_->addLayout(grid);
    for (int index = 0; const Choice& choice : choices) {
        QPushButton* button = viz::makeToggle(titleOf(choice.name), text(choice.summary));
        const QString name = text(choice.name).section(':', 0, 0);
        const bool takesNodes = choice.name.find(':') != std::string_view::npos;
        button->setObjectName(text(key) + ' ' + name);
        button->setAccessibleName(titleOf(key) + ' ' + name);
        grid->addWidget(button, index / columns, index % columns);
        ++index;
        connect(button, &QPushButton::clicked, this,
                [=, this] { emit changed(text(key), takesNodes ? name + ":0" : name); });
        reflectors_.emplace_back([=](const Scenario& scenario, const Run*) {
            button->setChecked(text(fieldText(scenario, key)).section(':', 0, 0) == name);
        });
    }
    // A policy with an argument, such as bind:0,2, gets a line to edit it in.
    QWidget* argument = makeLine(scenarioField(key));
    column_->addWidget(argument);
    reflectors_.emplace_back([=](const Scenario& scenario, const Run*) {
        argument->setVisible(fieldText(scenario, key).find(':') != std::string::npos);
    });
}

void Controls::addMore() {
    auto* more = new QWidget;
    auto* form = new QFormLayout(more);
    form->setContentsMargins({});
    form->setVerticalSpacing(3);
    for (const ScenarioField& field : scenarioFields())
        if (std::ranges::count(toggledKeys, field.key) + std::ranges::count(otherMainKeys, field.key) == 0)
            form->addRow(text(field.key), makeEditor(field));
    more->hide();

    QPushButton* button = viz::makeToggle("More ▸", "All other settings");
    button->setObjectName("more");
    button->setProperty("role", "section");
    connect(button, &QPushButton::toggled, this, [=](bool open) {
        button->setText(open ? "More ▾" : "More ▸");
        more->setVisible(open);
    });
    column_->addSpacing(2);
    QPushButton* best = viz::makeButton("Find best", "Search thread counts and policies for the fastest (F7)");
    best->setObjectName("find best");
    connect(best, &QPushButton::clicked, this, &Controls::bestWanted);
    auto* row = new QHBoxLayout;
    row->addWidget(button, 1);
    row->addWidget(best);
    column_->addLayout(row);
    column_->addWidget(more);
}

QWidget* Controls::makeEditor(const ScenarioField& field) {
    const std::vector<Choice> choices = optionChoices(field.key, policies_);
    if (choices.empty())
        return makeLine(field);
    QComboBox* box = makeBox(field.key);
    if (fieldText({}, field.key).empty())
        box->addItem("auto", "");
    viz::addChoices(*box, choices);
    connect(box, &QComboBox::activated, this,
            [this, box, &field] { emit changed(text(field.key), box->currentData().toString()); });
    reflectors_.emplace_back(
        [box, &field](const Scenario& scenario, const Run*) { select(*box, text(fieldText(scenario, field.key))); });
    return box;
}

QWidget* Controls::makeLine(const ScenarioField& field) {
    auto* line = new QLineEdit;
    explainField(*line, field.key);
    connect(line, &QLineEdit::editingFinished, this, [this, line, &field] {
        if (!line->isModified())
            return;
        line->setModified(false);
        emit changed(text(field.key), line->text().trimmed());
    });
    reflectors_.emplace_back([line, &field](const Scenario& scenario, const Run* run) {
        if (!line->isModified()) // A run that ends must not wipe what is being typed.
            line->setText(text(fieldText(scenario, field.key)));
        const QString chosen = run ? text(fieldText(run->scenario, field.key)) : QString();
        line->setPlaceholderText(chosen.isEmpty() ? "auto" : "auto: " + chosen);
    });
    return line;
}

} // namespace nearfar::gui
