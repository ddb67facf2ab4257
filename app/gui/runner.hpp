#pragma once

#include "app/gui/setup.hpp"

#include <QObject>

#include <functional>
#include <stop_token>

class QThread;

namespace nearfar::gui {

using ExhibitPointer = std::shared_ptr<const viz::Exhibit>;
using ProgressListener = std::function<void(const QString& stage, double done)>;

/// Work that ends in a run. It gives null if it was stopped, and throws if it failed.
using Job = std::function<ExhibitPointer(const std::stop_token&, const ProgressListener&)>;

/// Runs the setup in a child process, so that pinning never touches our threads and a crash loses nothing.
Job experimentJob(const QString& program, Setup setup);
Job readingJob(std::string runFile);

/// Does one job at a time, off the GUI thread. A new job stops the one before it, whose result is dropped.
class Runner : public QObject {
    Q_OBJECT
public:
    ~Runner() override;

    void start(Job job);
    void cancel() { start(nullptr); }
    bool isBusy() const { return thread_ != nullptr; }

signals:
    void progressed(const QString& stage, double done);
    void succeeded(const nearfar::gui::ExhibitPointer& exhibit);
    void failed(const QString& message);

private:
    void startWaitingJob();
    void finish();

    Job waiting_;
    QThread* thread_ = nullptr;
    std::stop_source stop_;
    ExhibitPointer result_; ///< This and the error belong to the thread while it runs.
    QString error_;
};

} // namespace nearfar::gui
