#include "app/gui/runner.hpp"

#include "engine/formats/files.hpp"
#include "engine/formats/run_file.hpp"

#include <QJsonDocument>
#include <QProcess>
#include <QThread>

namespace nearfar::gui {
namespace {

/// Passes on the child's progress, and keeps the last thing that it says went wrong.
void readMessages(QProcess& child, const ProgressListener& progress, QString& error) {
    while (child.canReadLine()) {
        const QByteArray line = child.readLine();
        const QJsonDocument message = QJsonDocument::fromJson(line);
        if (message["stage"].isString())
            progress(message["stage"].toString(), message["done"].toDouble());
        else if (message["error"].isString())
            error = message["error"].toString();
        else if (!message.isObject())
            error = QString::fromUtf8(line).trimmed();
    }
}

[[noreturn]] void reportFailure(const QProcess& child, const QString& error) {
    if (child.exitStatus() == QProcess::NormalExit && child.exitCode() == 2) {
        const qsizetype remedy = error.indexOf("; ");
        if (remedy >= 0)
            throw InputError(error.left(remedy).toStdString(), error.mid(remedy + 2).toStdString());
    }
    if (child.exitStatus() == QProcess::CrashExit)
        throw std::runtime_error("the engine was killed or crashed before it finished; if memory ran out, try a "
                                 "smaller input");
    throw std::runtime_error(error.isEmpty() ? "the engine ended with status " + std::to_string(child.exitCode())
                                             : error.toStdString());
}

/// The run's bytes; empty if it was stopped.
QByteArray runChild(const QString& program, const Request& request, const std::stop_token& stop,
                    const ProgressListener& progress) {
    QProcess child;
    child.setReadChannel(QProcess::StandardError);
    child.start(program, {"run", "-", "--save", "-", "--progress", "json"});
    if (!child.waitForStarted())
        throw std::runtime_error("cannot start " + program.toStdString() + "; keep nearfar beside nearfar-gui");
    // Its input stays open: if we die, the child sees it close and ends too.
    child.write(QByteArray::fromStdString(encodeRequest(request)));
    QString error;
    while (child.state() != QProcess::NotRunning) {
        if (stop.stop_requested())
            child.kill();
        child.waitForFinished(20);
        readMessages(child, progress, error);
    }
    if (stop.stop_requested())
        return {};
    if (child.exitStatus() != QProcess::NormalExit || child.exitCode() != 0)
        reportFailure(child, error);
    return child.readAllStandardOutput();
}

} // namespace

Job experimentJob(const QString& program, Setup setup) {
    return [program, setup = std::move(setup)](const std::stop_token& stop, const ProgressListener& progress) {
        const QByteArray bytes = runChild(program, setup.request(), stop, progress);
        if (stop.stop_requested())
            return ExhibitPointer();
        progress("preparing the views", 1);
        return std::make_shared<const viz::Exhibit>(
            decodeRun({bytes.data(), static_cast<std::size_t>(bytes.size())}, "the engine's output"));
    };
}

Job readingJob(std::string runFile) {
    return [path = std::move(runFile)](const std::stop_token&, const ProgressListener& progress) {
        progress("reading the run", 0);
        return std::make_shared<const viz::Exhibit>(decodeRun(readFile(path), path));
    };
}

Runner::~Runner() {
    stop_.request_stop();
    if (thread_)
        thread_->wait();
    delete thread_;
}

void Runner::start(Job job) {
    waiting_ = std::move(job);
    stop_.request_stop();
    if (!thread_)
        startWaitingJob();
}

void Runner::startWaitingJob() {
    if (!waiting_)
        return;
    stop_ = {};
    thread_ = QThread::create([this, job = std::exchange(waiting_, nullptr), stop = stop_.get_token()] {
        try {
            result_ = job(stop, [this](const QString& stage, double done) { emit progressed(stage, done); });
        } catch (const std::exception& failure) {
            error_ = QString::fromUtf8(failure.what());
        }
    });
    connect(thread_, &QThread::finished, this, &Runner::finish);
    thread_->start();
}

void Runner::finish() {
    thread_->wait();
    std::exchange(thread_, nullptr)->deleteLater();
    const ExhibitPointer result = std::exchange(result_, nullptr);
    const QString error = std::exchange(error_, {});
    if (stop_.stop_requested())
        startWaitingJob();
    else if (result)
        emit succeeded(result);
    else
        emit failed(error);
}

} // namespace nearfar::gui
