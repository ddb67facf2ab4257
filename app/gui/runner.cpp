#include "app/gui/runner.hpp"

#include "engine/formats/run_file.hpp"

namespace nearfar::gui {

Job experimentJob(const Engine& engine, Setup setup) {
    return [engine, setup = std::move(setup)](const std::stop_token& stop, const ProgressListener& progress) {
        std::optional<Run> run;
        askEngine(engine, {"run", "-", "--save", "-"}, setup.request(), stop, progress,
                  [&](std::string_view reply) { run = decodeRun(reply, "the engine's output"); });
        if (stop.stop_requested())
            return ExhibitPointer();
        progress("preparing the views", 1);
        return std::make_shared<const viz::Exhibit>(std::move(*run));
    };
}

Job readingJob(std::string runFile) {
    return [path = std::move(runFile)](const std::stop_token&, const ProgressListener& progress) {
        progress("reading the run", 0);
        return std::make_shared<const viz::Exhibit>(readRun(path));
    };
}

Runner::Runner() {
    connect(&thread_, &JobThread::failed, this, &Runner::failed);
}

void Runner::start(Job job) {
    thread_.start([this, job = std::move(job)](const std::stop_token& stop, const JobThread::Post& post) {
        const ExhibitPointer exhibit = job(stop, [&](const QString& stage, double done) {
            post([this, stage, done] { emit progressed(stage, done); });
        });
        return [this, exhibit] { emit succeeded(exhibit); };
    });
}

} // namespace nearfar::gui
