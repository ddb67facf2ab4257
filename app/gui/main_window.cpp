#include "app/gui/main_window.hpp"

#include "app/core/reproduce/eventify.hpp"
#include "app/gui/controls.hpp"
#include "app/gui/pictures.hpp"
#include "engine/formats/files.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/scenario_file.hpp"
#include "viz/figures/wording.hpp"
#include "viz/widgets/dashboard.hpp"
#include "viz/widgets/headline_bar.hpp"
#include "viz/widgets/parts.hpp"

#include <QBoxLayout>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QGuiApplication>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>

namespace nearfar::gui {
namespace {

using viz::text;

constexpr const char* gestures = "Wheel, or W and S: zoom at the pointer\n"
                                 "Ctrl and wheel: zoom the timeline's rows\n"
                                 "Drag, A and D, or the arrows: move, or orbit the octree\n"
                                 "Shift and drag: move the octree\n"
                                 "Double click, or 0: show all\n"
                                 "Rest the pointer on anything for its details";

QString droppedFile(const QMimeData& dropped) {
    return dropped.urls().size() == 1 ? dropped.urls().constFirst().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(Session& session)
    : session_(session), controls_(new Controls), headline_(new viz::HeadlineBar), dashboard_(new viz::Dashboard) {
    auto* results = new QVBoxLayout;
    results->addWidget(makeMessageBar());
    results->addWidget(headline_);
    results->addWidget(dashboard_, 1);
    setCentralWidget(new QWidget);
    auto* layout = new QHBoxLayout(centralWidget());
    layout->setContentsMargins(viz::gutter, viz::gutter, viz::gutter, 0);
    layout->setSpacing(viz::gutter);
    layout->addWidget(controls_);
    layout->addLayout(results, 1);
    addStatusBar();
    addMenus();
    setAcceptDrops(true);
    setWindowTitle("nearfar");
    resize(1366, 768);

    connect(controls_, &Controls::changed, this, [this](const QString& key, const QString& value) {
        showMessage({});
        session_.change(key.toStdString(), value.toStdString());
    });
    connect(controls_, &Controls::sliding, &session_, &Session::holdBaseline);
    connect(controls_, &Controls::fileWanted, this, &MainWindow::askForFile);
    connect(&session_, &Session::runArrived, this, &MainWindow::showRun);
    connect(&session_, &Session::stateChanged, this, &MainWindow::showState);
    connect(&session_, &Session::failed, this, &MainWindow::showMessage);
    showState();
    dashboard_->panels()[2].figure->setFocus(); // So that W, A, S and D steer the timeline from the start.
}

QWidget* MainWindow::makeMessageBar() {
    QWidget* bar = viz::makeCard();
    bar->setProperty("role", "error");
    message_ = viz::makeLabel({}, "message");
    message_->setObjectName("message");
    message_->setWordWrap(true);
    message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    message_->setMinimumWidth(1); // A long path must not widen the window.
    auto* dismiss = new QPushButton("Dismiss");
    connect(dismiss, &QPushButton::clicked, this, [this] { showMessage({}); });
    auto* layout = new QHBoxLayout(bar);
    layout->setContentsMargins(10, 4, 4, 4);
    layout->addWidget(message_, 1);
    layout->addWidget(dismiss);
    bar->hide();
    return bar;
}

void MainWindow::addStatusBar() {
    status_ = viz::makeLabel({}, "hint");
    status_->setMinimumSize(1, 20);
    status_->setIndent(viz::gutter);
    auto* bar = new QProgressBar;
    bar->setFixedSize(300, 18);
    bar->setAccessibleName("Progress of the run");
    connect(&session_, &Session::progressed, bar, [bar](const QString& stage, double done) {
        bar->setFormat(stage);
        bar->setValue(qRound(100 * done));
    });
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancel");
    cancel->setFixedHeight(20);
    connect(cancel, &QPushButton::clicked, &session_, &Session::cancel);
    progress_ = new QWidget;
    auto* layout = new QHBoxLayout(progress_);
    layout->setContentsMargins(0, 0, viz::gutter, 0);
    layout->addWidget(bar);
    layout->addWidget(cancel);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(status_, 1);
    statusBar()->addPermanentWidget(progress_);
    patience_.setSingleShot(true);
    patience_.setInterval(250);
    patience_.callOnTimeout(progress_, &QWidget::show);
}

void MainWindow::addMenus() {
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&Open…", QKeySequence::Open, this, [this] { askForFile({}); });
    file->addAction("Open the &published experiment", this, [this] { session_.run(eventifyScenario()); });
    file->addSeparator();
    needingRun_.push_back(file->addAction("&Save run…", QKeySequence::Save, this, [this] {
        save("Save run", "nearfar",
             [shown = session_.shown()](auto& path) { writeFile(path, encodeRun(shown.current->run)); });
    }));
    needingRun_.push_back(file->addAction("Save s&cenario…", this, [this] {
        save("Save scenario", "toml", [this](auto& path) { writeScenario(path, session_.shownScenario()); });
    }));
    addExportMenu(*file->addMenu("&Export picture"));
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

    QMenu* run = menuBar()->addMenu("&Run");
    run->addAction("Run &again", QKeySequence("F5"), this, [this] { session_.run(session_.scenario()); });
    run->addAction("&Cancel", QKeySequence::Cancel, &session_, &Session::cancel);
    needingRun_.push_back(run->addAction("Copy as co&mmand", QKeySequence("Ctrl+Shift+C"), this, [this] {
        QGuiApplication::clipboard()->setText(text(scenarioCommand(session_.shownScenario())));
        statusBar()->showMessage("The command is on the clipboard", 3000);
    }));

    QMenu* view = menuBar()->addMenu("&View");
    for (int number = 1; const viz::Dashboard::Panel& panel : dashboard_->panels()) {
        QAction* action =
            view->addAction("Enlarge " + text(panel.figure->view().title).toLower(),
                            QKeySequence(QString("Ctrl+%1").arg(number++)), panel.enlarge, &QAbstractButton::toggle);
        action->setCheckable(true);
        connect(panel.enlarge, &QAbstractButton::toggled, action, &QAction::setChecked);
    }

    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Mouse and keys", QKeySequence::HelpContents, this,
                    [this] { QMessageBox::information(this, "Mouse and keys", gestures); });
    help->addAction("&About", this, [this] {
        QMessageBox::about(this, "About nearfar",
                           "nearfar " NEARFAR_VERSION "\nWhat NUMA does to a task-parallel fast multipole method.");
    });
}

void MainWindow::addExportMenu(QMenu& menu) {
    needingRun_.push_back(menu.menuAction());
    menu.addAction("Window…", this,
                   [this] { save("Export the window", "png", [this](auto& path) { exportWindow(path, *this); }); });
    for (const viz::View& view : viz::views())
        menu.addAction(text(view.title) + "…", this, [this, &view] {
            save("Export picture", "png", [this, &view](auto& path) {
                for (QWidget* widget : findChildren<QWidget*>(text(view.name)))
                    if (const auto* shown = dynamic_cast<viz::FigureWidget*>(widget))
                        exportView(path, view, shown->figure(), session_.shown().current->run);
            });
        });
}

void MainWindow::showRun() {
    const viz::Shown& shown = session_.shown();
    headline_->present(shown);
    dashboard_->present(shown);
    controls_->diagram().present(shown);
    status_->setText(viz::problemText(shown.current->run) + "  ·  " + viz::policiesText(shown.current->run));
}

void MainWindow::showState() {
    const ExhibitPointer& current = session_.shown().current;
    controls_->reflect(session_.scenario(), current ? &current->run : nullptr);
    for (QAction* action : needingRun_)
        action->setEnabled(current != nullptr);
    if (!session_.isBusy()) {
        patience_.stop();
        progress_->hide();
    } else if (!patience_.isActive()) {
        patience_.start();
    }
}

void MainWindow::showMessage(const QString& message) {
    message_->setText(message);
    message_->parentWidget()->setVisible(!message.isEmpty());
}

void MainWindow::askForFile(const QString& key) {
    showState(); // The box that asked goes back to its value, in case no file is chosen.
    const QString title = key.isEmpty() ? "Open particles, a run, a scenario or a machine"
                                        : (key == "input" ? "Open particles" : "Open a machine");
    const std::string path = QFileDialog::getOpenFileName(this, title).toStdString();
    if (path.empty())
        return;
    showMessage({});
    if (key.isEmpty())
        session_.open(path);
    else
        session_.change(key.toStdString(), path);
}

void MainWindow::save(const QString& title, const QString& suffix,
                      const std::function<void(const std::string&)>& write) {
    QFileDialog dialog(this, title, {}, "*." + suffix);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    if (dialog.exec() != QDialog::Accepted)
        return;
    try {
        write(dialog.selectedFiles().constFirst().toStdString());
        statusBar()->showMessage("Saved", 3000);
    } catch (const std::exception& error) {
        showMessage(error.what());
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!droppedFile(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    showMessage({});
    session_.open(droppedFile(*event->mimeData()).toStdString());
    event->setDropAction(Qt::CopyAction); // After a move, the file manager would delete the file.
    event->accept();
}

} // namespace nearfar::gui
