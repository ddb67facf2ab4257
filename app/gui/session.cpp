#include "app/gui/session.hpp"

#include "app/core/reproduce/eventify.hpp"
#include "viz/figures/headline.hpp"
#include "viz/figures/wording.hpp"

#include <QFile>

#include <algorithm>

namespace nearfar::gui {

Session::Session(QString program) : program_(std::move(program)), wanted_{eventifyScenario()}, settled_(wanted_) {
    connect(&runner_, &Runner::progressed, this, &Session::progressed);
    connect(&runner_, &Runner::failed, this, [this](const QString& message) {
        cancel();
        emit failed(message);
    });
    connect(&runner_, &Runner::succeeded, this,
            [this](const ExhibitPointer& exhibit) { opensRun_ ? adopt(exhibit) : accept(exhibit); });
}

void Session::run(const Scenario& scenario) {
    wanted_.scenario = scenario;
    begin(experimentJob({program_}, wanted_), false);
}

void Session::change(std::string_view key, std::string_view text) {
    try {
        const Scenario next = withSetting(scenario(), key, text);
        // A file that is chosen again is read again, since it may have changed.
        const bool namesFile = (key == "input" || key == "machine") && QFile::exists(viz::text(text));
        if (namesFile)
            (key == "input" ? wanted_.savedParticles : wanted_.savedMachine).reset();
        if (namesFile || next != scenario())
            run(next);
        else
            emit stateChanged();
    } catch (const InputError& error) {
        refuse(error.what());
    }
}

void Session::open(const std::string& path) {
    try {
        const FileKind kind = kindOfFile(path);
        if (kind == FileKind::run) {
            begin(readingJob(path), true);
        } else if (kind == FileKind::scenario) {
            wanted_ = {openScenario(path)};
            run(scenario());
        } else {
            change(kind == FileKind::machine ? "machine" : "input", path);
        }
    } catch (const InputError& error) {
        refuse(error.what());
    }
}

void Session::cancel() {
    runner_.cancel();
    wanted_ = settled_;
    busy_ = false;
    emit stateChanged();
}

void Session::holdBaseline(bool held) {
    holding_ = held;
    if (held)
        heldBaseline_ = shown_.current;
}

void Session::begin(Job job, bool opensRun) {
    if (!holding_)
        heldBaseline_.reset();
    opensRun_ = opensRun;
    busy_ = true;
    runner_.start(std::move(job));
    emit stateChanged();
}

void Session::adopt(const ExhibitPointer& exhibit) {
    wanted_ = {exhibit->run.scenario, exhibit, exhibit};
    accept(exhibit);
}

void Session::accept(const ExhibitPointer& exhibit) {
    constexpr std::size_t rememberedProblems = 3; // A large run takes gigabytes.
    const auto isComparable = [&](const ExhibitPointer& other) { return viz::isSameProblem(exhibit->run, other->run); };
    shown_ = {exhibit, nullptr};
    if (const auto earlier = std::ranges::find_if(latestOfProblem_, isComparable); earlier != latestOfProblem_.end()) {
        shown_.baseline = heldBaseline_ && isComparable(heldBaseline_) ? heldBaseline_ : *earlier;
        latestOfProblem_.erase(earlier);
    }
    if (latestOfProblem_.size() == rememberedProblems)
        latestOfProblem_.erase(latestOfProblem_.begin());
    latestOfProblem_.push_back(exhibit);

    settled_ = wanted_;
    busy_ = false;
    emit runArrived();
    emit stateChanged();
}

/// For a change that never became a run, so a run that is under way goes on.
void Session::refuse(const QString& message) {
    emit stateChanged();
    emit failed(message);
}

} // namespace nearfar::gui
