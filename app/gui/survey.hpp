#pragma once

#include "app/gui/sweep_runner.hpp"
#include "engine/model/choice.hpp"
#include "viz/models/sweep_model.hpp"

namespace nearfar::gui {

/// Sweeps the threads of one experiment, for one setting after the other, into the model that the sweep view draws.
class Survey : public QObject {
    Q_OBJECT
public:
    Survey();

    /// What the lines of a sweep of this scenario can differ in. The first is the default.
    static std::vector<Choice> variations(const Scenario& scenario);

    /// `run` came of the setup, and tells the machine's size.
    void start(const Engine& engine, const Setup& setup, const Run& run, std::string_view variation);
    void cancel();
    bool isBusy() const { return line_ < scenarios_.size(); }
    /// Null before the first start.
    std::shared_ptr<const viz::SweepModel> model() const { return model_; }
    std::string csv() const;

signals:
    void changed();
    void progressed(const QString& stage, double done);
    void failed(const QString& message);

private:
    void startLine();
    void add(const SweepPoint& point);

    SweepRunner runner_;
    Engine engine_;
    Setup setup_;
    std::vector<Scenario> scenarios_; ///< For each line.
    std::vector<int> threads_;
    std::size_t line_ = 0;
    std::shared_ptr<viz::SweepModel> model_;
};

} // namespace nearfar::gui
