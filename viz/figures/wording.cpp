#include "viz/figures/wording.hpp"

#include "engine/analysis/words.hpp"
#include "viz/models/highlight.hpp"

#include <array>

namespace nearfar::viz {
namespace {

struct SelectionName {
    const Exhibit& exhibit;
    const Machine& machine = exhibit.run.machine;

    QString operator()(std::monostate /*nothing*/) const { return {}; }
    QString operator()(const selected::Box& chosen) const { return QString("Box %1").arg(chosen.box); }
    QString operator()(const selected::CriticalPath& /*path*/) const { return "Critical path"; }
    QString operator()(const selected::Moment& chosen) const { return "At " + secondsText(1e-9 * chosen.time); }
    QString operator()(const selected::Task& chosen) const {
        const TaskGraph& graph = exhibit.run.steps.back().graph;
        return text(graph.kinds[graph.tasks[chosen.task].kind].name) + QString(" task %1").arg(chosen.task);
    }
    QString operator()(const selected::Group& chosen) const {
        return text(exhibit.graph.stages[chosen.stage].name) + " on " + nodeName(machine, chosen.node);
    }
    QString operator()(const selected::Place& chosen) const {
        return "On " + placeName(machine, chosen.unit, chosen.index);
    }
    QString operator()(const selected::Cell& chosen) const {
        return QString("%1 from %2 on %3")
            .arg(chosen.steals ? "Stolen" : "Reading", placeName(machine, chosen.unit, chosen.from),
                 placeName(machine, chosen.unit, chosen.to));
    }
    QString operator()(const selected::Range& chosen) const {
        return secondsText(1e-9 * chosen.from) + " to " + secondsText(1e-9 * chosen.to);
    }
};

} // namespace

QString text(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

QString printable(QString words) {
    for (QChar& letter : words)
        if (!letter.isSurrogate() && !letter.isPrint())
            letter = QChar::ReplacementCharacter;
    return words;
}

QString secondsText(double seconds) {
    return text(words::seconds(seconds));
}

QString bytesText(double bytes) {
    return text(words::bytes(bytes));
}

QString briefText(double number) {
    constexpr std::array units{"", "k", "M", "G", "T"};
    std::size_t unit = 0;
    for (; number >= 999.5 && unit + 1 < units.size(); ++unit)
        number /= 1000;
    return QString::number(number, 'f', 0) + units[unit];
}

QString countText(std::uint64_t count) {
    return text(words::count(count));
}

QString countText(std::uint64_t count, const char* noun) {
    return text(words::count(count, noun));
}

QString percentText(double part, double whole) {
    return text(words::percent(part, whole));
}

QString nodeName(const Machine& machine, int node) {
    return QString("node %1").arg(machine.nodes[node].osIndex);
}

QString placeName(const Machine& machine, CountedPer unit, int index) {
    return unit == CountedPer::node ? nodeName(machine, index) : QString("core %1").arg(index);
}

QString selectionText(const Exhibit& exhibit, const Highlight& highlight) {
    const QString name = std::visit(SelectionName{exhibit}, highlight.selection);
    if (highlight.as<selected::Moment>())
        return name + ": " + countText(highlight.tasks.size(), "thread") + " at work";
    Nanoseconds time = 0;
    for (const TaskId task : highlight.tasks) {
        const TaskRecord& record = exhibit.run.steps.back().trace.records[task];
        time += record.end - record.start;
    }
    return name + ": " + (highlight.as<selected::Task>() ? "" : countText(highlight.tasks.size(), "task") + ", ") +
           secondsText(1e-9 * time);
}

QString kindMeaning(std::string_view kind) {
    static constexpr std::array<std::pair<std::string_view, const char*>, 6> meanings{{
        {"P2M", "particles to multipole"},
        {"M2M", "multipole to the parent's multipole"},
        {"M2L", "far multipoles to local expansion"},
        {"L2L", "local expansion to the children's"},
        {"L2P", "local expansion to particles"},
        {"P2P", "near particles, pair by pair"},
    }};
    for (const auto& [name, meaning] : meanings)
        if (name == kind)
            return meaning;
    return {};
}

QString taskDescription(const Run& run, const Step& step, TaskId id) {
    const Task& task = step.graph.tasks[id];
    const TaskRecord& record = step.trace.records[id];
    const auto thread = [&](WorkerId worker) {
        return QString("thread %1 on %2").arg(worker).arg(nodeName(run.machine, step.plan.seats[worker].node));
    };
    const std::string& kind = step.graph.kinds[task.kind].name;
    const QString meaning = kindMeaning(kind);
    QString lines = text(kind) + (meaning.isEmpty() ? "" : ": " + meaning);
    lines += QString("\nTask %1, level %2, ").arg(id).arg(task.level);
    lines += task.boxCount == 1 ? QString("box %1").arg(task.firstBox) : countText(task.boxCount) + " boxes";
    lines += QString("\nTook %1, from %2\nRun by %3")
                 .arg(secondsText(1e-9 * (record.end - record.start)), secondsText(1e-9 * record.start),
                      thread(record.worker));
    if (record.stolenFrom != noWorker)
        lines += "\nStolen from " + thread(record.stolenFrom);
    return lines;
}

QString problemText(const Run& run) {
    const Scenario& scenario = run.scenario;
    const QString source =
        printable(text(scenario.input.empty() ? scenario.generate : scenario.input)).section('/', -1);
    return QString("%1, %2, order %3, depth %4, %5")
        .arg(source, countText(run.particles.size(), "particle"), QString::number(run.result.order),
             QString::number(run.tree.depth()), countText(run.steps.back().graph.tasks.size(), "task"));
}

QString policiesText(const Run& run) {
    const Scenario& scenario = run.scenario;
    return QString("%1, %2, pinning %3, stealing %4, placement %5")
        .arg(printable(text(scenario.machine)).section('/', -1),
             countText(run.steps.back().plan.seats.size(), "thread"),
             text(scenario.pinning) + (scenario.seats.empty() ? "" : " with threads moved"), text(scenario.stealing),
             text(scenario.placement));
}

} // namespace nearfar::viz
