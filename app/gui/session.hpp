#pragma once

#include "app/gui/runner.hpp"

namespace nearfar::gui {

/// The settings, the runs that came of them, and the run under way. It knows no widget.
class Session : public QObject {
    Q_OBJECT
public:
    /// `program` is the `nearfar` that does the runs.
    explicit Session(QString program);

    const Scenario& scenario() const { return wanted_.scenario; }
    const viz::Shown& shown() const { return shown_; }
    /// The settings of the run on screen, as they were asked for.
    const Scenario& shownScenario() const { return settled_.scenario; }
    bool isBusy() const { return busy_; }

    /// These start a run. If they or the run fail, `failed` says why and the settings go back to the last run's.
    void run(const Scenario& scenario);
    void change(std::string_view key, std::string_view text);
    void open(const std::string& path);
    void cancel();

    /// Takes a finished run as if it had been opened from a file.
    void adopt(const ExhibitPointer& exhibit);
    /// While held, new runs are compared with the one now on screen, and not each with the one before it.
    void holdBaseline(bool held);

signals:
    void stateChanged();
    void runArrived();
    void progressed(const QString& stage, double done);
    void failed(const QString& message);

private:
    void begin(Job job, bool opensRun);
    void accept(const ExhibitPointer& exhibit);
    void refuse(const QString& message);

    QString program_;
    Setup wanted_, settled_;
    viz::Shown shown_;
    std::vector<ExhibitPointer> latestOfProblem_; ///< The newest last.
    ExhibitPointer heldBaseline_;
    bool holding_ = false, busy_ = false, opensRun_ = false;
    Runner runner_;
};

} // namespace nearfar::gui
