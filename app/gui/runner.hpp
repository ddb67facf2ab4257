#pragma once

#include "app/gui/engine.hpp"
#include "app/gui/job_thread.hpp"
#include "app/gui/setup.hpp"

namespace nearfar::gui {

using ExhibitPointer = std::shared_ptr<const viz::Exhibit>;

/// Work that ends in a run. It gives null if it was stopped, and throws if it failed.
using Job = std::function<ExhibitPointer(const std::stop_token&, const ProgressListener&)>;

/// Runs the setup in a child process, so that pinning never touches our threads and a crash loses nothing.
Job experimentJob(const Engine& engine, Setup setup);
Job readingJob(std::string runFile);

/// Does one job at a time, off the GUI thread. A new job stops the one before it, whose result is dropped.
class Runner : public QObject {
    Q_OBJECT
public:
    Runner();

    void start(Job job);
    void cancel() { thread_.cancel(); }
    bool isBusy() const { return thread_.isRunning(); }

signals:
    void progressed(const QString& stage, double done);
    void succeeded(const nearfar::gui::ExhibitPointer& exhibit);
    void failed(const QString& message);

private:
    JobThread thread_;
};

} // namespace nearfar::gui
