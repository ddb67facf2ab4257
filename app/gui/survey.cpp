#include "app/gui/survey.hpp"

#include "app/core/experiment.hpp"
#include "app/core/reproduce/eventify.hpp"
#include "engine/formats/report.hpp"
#include "engine/model/limits.hpp"
#include "viz/figures/wording.hpp"

#include <QStringList>

#include <set>

namespace nearfar::gui {
namespace {

constexpr std::string_view publishedSettings = "published settings";
constexpr int leastRepetitions = 5; ///< Of a measured point, so that it has a spread.

/// Every number on a small machine. On a large one, even steps, and both sides of the first node's end.
std::set<int> threadCounts(const Machine& machine) {
    constexpr int mostSteps = 24;
    const int most = std::min(static_cast<int>(machine.pus.size()), limits::threads);
    const int step = (most + mostSteps - 1) / mostSteps, onNode = static_cast<int>(machine.nodes[0].cores.size());
    std::set<int> counts;
    for (const int threads : {1, 2, 4, onNode, onNode + 1, static_cast<int>(machine.cores.size()), most})
        counts.insert(std::clamp(threads, 1, most));
    for (int threads = step; threads < most; threads += step)
        counts.insert(threads);
    return counts;
}

} // namespace

Survey::Survey() {
    connect(&runner_, &SweepRunner::pointArrived, this, &Survey::add);
    connect(&runner_, &SweepRunner::finished, this, [this] {
        ++line_;
        startLine();
    });
    connect(&runner_, &SweepRunner::failed, this, [this](const QString& message) {
        cancel();
        emit failed(message);
    });
}

std::vector<Choice> Survey::variations(const Scenario& scenario) {
    std::vector<Choice> choices{{"pinning", "A line for each pinning"},
                                {"stealing", "A line for each kind of stealing"},
                                {"placement", "A line for each placement"}};
    if (!eventifyCurves(scenario).empty())
        choices.insert(choices.begin(), {publishedSettings, "The paper's three settings, under its own times"});
    return choices;
}

void Survey::start(const Engine& engine, const Setup& setup, const Run& run, std::string_view variation) {
    engine_ = engine;
    setup_ = setup;
    Scenario base = setup.scenario;
    base.seats.clear();
    if (!run.simulated())
        base.repeat = std::max(base.repeat, leastRepetitions);
    std::set<int> counts = threadCounts(run.machine);
    QString common = viz::printable(viz::text(base.machine)).section('/', -1);
    for (const std::string_view key : {"pinning", "stealing", "placement"})
        if (variation != publishedSettings && key != variation)
            common += ", " + viz::text(key) + ' ' + viz::text(fieldText(base, key));
    model_ = std::make_shared<viz::SweepModel>(
        viz::SweepModel{(viz::problemText(run) + '\n' + common).toStdString(), *counts.rbegin(), run.simulated()});

    scenarios_.clear();
    const std::vector<PublishedCurve> curves = eventifyCurves(base);
    for (const PublishedCurve& curve : variation == publishedSettings ? curves : std::vector<PublishedCurve>()) {
        Scenario& line = scenarios_.emplace_back(base);
        std::tie(line.pinning, line.stealing, line.placement) =
            std::tie(curve.pinning, curve.stealing, curve.placement);
        model_->lines.push_back({line.pinning + " + " + line.stealing + " + " + line.placement});
    }
    for (const Choice& choice : optionChoices(variation, builtInPolicies()))
        if (choice.name.find(':') == std::string_view::npos) {
            scenarios_.push_back(withSetting(base, variation, choice.name));
            model_->lines.push_back({std::string(variation) + ' ' + std::string(choice.name)});
        }
    for (std::size_t line = 0; line < scenarios_.size(); ++line)
        for (const PublishedCurve& curve : curves)
            if (const Scenario& own = scenarios_[line]; std::tie(own.pinning, own.stealing, own.placement) ==
                                                        std::tie(curve.pinning, curve.stealing, curve.placement))
                for (const auto& [ms, threads] : curve.points) {
                    model_->lines[line].published.push_back({threads, 1e-3 * ms});
                    counts.insert(threads.value_or(1));
                }
    threads_.assign(counts.begin(), counts.end());
    line_ = 0;
    startLine();
}

void Survey::startLine() {
    if (isBusy()) {
        QStringList counts;
        for (const int threads : threads_)
            counts << QString::number(threads);
        setup_.scenario = scenarios_[line_];
        runner_.start(engine_, setup_, {{"threads", counts.join(',').toStdString()}});
    }
    emit changed();
}

void Survey::add(const SweepPoint& point) {
    viz::SweepModel::Line& line = model_->lines[line_];
    line.points.push_back(point);
    emit progressed("sweeping " + viz::text(line.name),
                    static_cast<double>(line_ * threads_.size() + line.points.size()) /
                        (scenarios_.size() * threads_.size()));
    emit changed();
}

void Survey::cancel() {
    runner_.cancel();
    line_ = scenarios_.size();
    emit changed();
}

std::string Survey::csv() const {
    std::vector<SweepPoint> points;
    for (const viz::SweepModel::Line& line : model_->lines)
        points.insert(points.end(), line.points.begin(), line.points.end());
    return sweepPointsCsv(points);
}

} // namespace nearfar::gui
