#include "app/gui/launch.hpp"

#include "app/core/names.hpp"
#include "app/core/reproduce/eventify.hpp"
#include "app/gui/main_window.hpp"
#include "app/gui/pictures.hpp"
#include "viz/figures/wording.hpp"
#include "viz/widgets/parts.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>
#include <QScreen>

#include <clocale>
#include <iostream>

namespace nearfar::gui {
namespace {

using viz::text;

struct Arguments {
    std::string file;
    std::vector<Assignment> options;
    std::optional<std::string> picture;
    const viz::View* view = nullptr; ///< Null for the whole window.
};

std::vector<Choice> viewChoices() {
    std::vector<Choice> choices = choicesOf(viz::views());
    choices.insert(choices.begin(), {"window", "All views, with the headline and the controls"});
    return choices;
}

void declareOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription("Shows what NUMA does to a parallel FMM, and reruns it when a setting changes.");
    parser.addPositionalArgument("FILE", "A run, a scenario, a particle file or a machine", "[FILE]");
    parser.addOption({{"h", "help"}, "Print this help"});
    parser.addOption({"version", "Print the version"});
    QStringList views;
    for (const Choice& choice : viewChoices())
        views << text(choice.name);
    parser.addOption({"export", "Write a picture and exit; needs no display", "FILE.png"});
    parser.addOption({"command", "Print the `nearfar run` line for the same experiment and exit"});
    parser.addOption({"view", "What to export: " + views.join(", "), "VIEW", "window"});
    for (const ScenarioField& field : scenarioFields())
        parser.addOption({text(field.key), text(field.summary), text(field.placeholder)});
}

Arguments argumentsOf(const QCommandLineParser& parser) {
    Arguments arguments;
    if (parser.positionalArguments().size() > 1)
        throw InputError("more than one file is given", "give one, and the others with --input or --machine");
    arguments.file = parser.positionalArguments().value(0).toStdString();
    for (const ScenarioField& field : scenarioFields())
        if (parser.isSet(text(field.key)))
            arguments.options.push_back({std::string(field.key), parser.value(text(field.key)).toStdString()});
    for (const Assignment& option : arguments.options)
        checkName(option, builtInPolicies());
    const std::vector<Choice> views = viewChoices();
    if (const std::string_view name = choose(views, "view", parser.value("view").toStdString()).name; name != "window")
        arguments.view = &viz::view(name);
    if (parser.isSet("export"))
        checkPicturePath(arguments.picture.emplace(parser.value("export").toStdString()));
    else if (parser.isSet("view"))
        throw InputError("--view has no effect without --export", "add --export FILE.png");
    return arguments;
}

/// What to show first: a saved run as it is, or else a new run of the scenario.
struct Start {
    Scenario scenario;
    ExhibitPointer saved;
    bool needsRun = true;

    explicit Start(const Arguments& arguments) {
        if (arguments.file.empty() || kindOfFile(arguments.file) != FileKind::run) {
            scenario = startingScenario(arguments.file, arguments.options);
        } else {
            saved = readingJob(arguments.file)({}, [](const QString&, double) {});
            scenario = withOptions(saved->run.scenario, arguments.options);
            needsRun = !arguments.options.empty();
        }
    }
};

QString enginePath() {
    return QCoreApplication::applicationDirPath() + "/nearfar";
}

void exportPicture(const Arguments& arguments, const Start& start) {
    const ExhibitPointer exhibit =
        start.needsRun
            ? experimentJob(enginePath(), {start.scenario, start.saved, start.saved})({}, [](const QString&, double) {})
            : start.saved;
    for (const std::string& warning : exhibit->run.warnings)
        std::cerr << "warning: " << warning << '\n';
    if (arguments.view) {
        const std::unique_ptr<viz::Figure> figure = arguments.view->make();
        figure->show({exhibit, nullptr});
        exportView(*arguments.picture, *arguments.view, *figure, exhibit->run);
        return;
    }
    Session session(enginePath());
    MainWindow window(session);
    session.adopt(exhibit);
    window.show();
    QCoreApplication::processEvents();
    exportWindow(*arguments.picture, window);
}

int showWindow(const Start& start) {
    Session session(enginePath());
    MainWindow window(session);
    window.resize((window.screen()->availableSize() * 0.85)
                      .expandedTo(window.size())
                      .boundedTo(window.screen()->availableSize().boundedTo({1800, 1050})));
    // The window opens on a finished run, unless that takes long. If the first run fails, another stands in.
    QObject::connect(&session, &Session::runArrived, &window, &QWidget::show, Qt::SingleShotConnection);
    QTimer::singleShot(800, &window, [&] {
        if (!session.shown().current)
            window.show();
    });
    QObject::connect(
        &session, &Session::failed, &window,
        [&](const QString& message) {
            if (session.shown().current)
                return;
            std::cerr << "nearfar-gui: " << message.toStdString() << '\n';
            session.run(eventifyScenario());
        },
        Qt::SingleShotConnection);
    if (start.saved)
        session.adopt(start.saved);
    if (start.needsRun)
        session.run(start.scenario);
    return QApplication::exec();
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* variable) { return !qEnvironmentVariableIsEmpty(variable); });
}

int launchOrThrow(int argc, char** argv) {
    QCommandLineParser parser;
    declareOptions(parser);
    if (!parser.parse({argv, argv + argc}))
        throw InputError(parser.errorText().chopped(1).toStdString(), "see nearfar-gui --help");
    if (parser.isSet("help") || parser.isSet("version")) {
        const QCoreApplication application(argc, argv);
        std::cout << (parser.isSet("help") ? parser.helpText().toStdString() : "nearfar-gui " NEARFAR_VERSION "\n");
        return 0;
    }
    const Arguments arguments = argumentsOf(parser);
    const Start start(arguments);
    if (parser.isSet("command")) {
        std::cout << scenarioCommand(start.scenario) << '\n';
        return 0;
    }
    if (arguments.picture) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        QLoggingCategory::setFilterRules("default.warning=false"); // They are about the desktop that is not there.
    } else if (!hasDisplay()) {
        throw std::runtime_error("there is no display; use --export FILE.png for a picture, or `nearfar run`");
    }

    int nameOnly = 1; // Qt would take some of our options for its own.
    QApplication application(nameOnly, argv);
    std::setlocale(LC_NUMERIC, "C"); // QApplication has just taken it from the environment.
    viz::applyLook(application);
    if (!arguments.picture)
        return showWindow(start);
    exportPicture(arguments, start);
    return 0;
}

} // namespace

int launch(int argc, char** argv) {
    try {
        return launchOrThrow(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "nearfar-gui: " << error.what() << '\n';
        return dynamic_cast<const InputError*>(&error) ? 2 : 1;
    }
}

} // namespace nearfar::gui
