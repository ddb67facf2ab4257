#include "app/gui/setup.hpp"

#include "app/core/names.hpp"
#include "app/core/reproduce/eventify.hpp"
#include "engine/formats/run_file.hpp"
#include "engine/formats/scenario_file.hpp"

#include <QFile>
#include <QRegularExpression>

#include <algorithm>

namespace nearfar::gui {
namespace {

/// The paper's order 0, one task for each box and so on would make nonsense of somebody's own particles.
void leavePublishedMethod(Scenario& scenario) {
    constexpr std::array<std::string_view, 5> kept{"machine", "threads", "pinning", "stealing", "placement"};
    for (const auto& [key, text] : assignmentsOf(eventifyScenario()))
        if (std::ranges::count(kept, key) == 0 && fieldText(scenario, key) == text)
            resetField(scenario, key);
}

} // namespace

Request Setup::request() const {
    const auto agreesWith = [this](const auto& saved, std::initializer_list<std::string_view> keys) {
        return saved && std::ranges::all_of(keys, [&](std::string_view key) {
                   return fieldText(scenario, key) == fieldText(saved->run.scenario, key);
               });
    };
    Request request{.scenario = scenario};
    if (!scenario.input.empty() && agreesWith(savedParticles, {"input", "format", "charge", "atom-style"}))
        request.particles = savedParticles->run.particles;
    if (scenario.mode == "simulated" && agreesWith(savedMachine, {"machine", "cpus", "cpu-nodes"}))
        request.machine = savedMachine->run.machine;
    return request;
}

Scenario openScenario(const std::string& path) {
    return readScenario(path, [](const Assignment& assignment) { checkName(assignment, builtInPolicies()); });
}

Scenario onAnotherMachine(Scenario scenario, std::string_view machine) {
    scenario.machine = machine;
    for (const char* other : {"mode", "cpus", "cpu-nodes", "threads", "seats"})
        resetField(scenario, other);
    if (scenario.placement.find(':') != std::string::npos)
        resetField(scenario, "placement");
    return scenario;
}

std::string withSeat(const std::string& seats, int thread, int cpu) {
    QStringList items = QString::fromStdString(seats).split(',', Qt::SkipEmptyParts);
    items.removeIf([thread](const QString& item) { return item.section('=', 0, 0).toInt() == thread; });
    return (items << QString("%1=%2").arg(thread).arg(cpu)).join(',').toStdString();
}

Scenario withSetting(Scenario scenario, std::string_view key, std::string_view text) {
    if (key == "input" && scenario.input.empty())
        leavePublishedMethod(scenario);
    if (key == "machine" && text != scenario.machine)
        scenario = onAnotherMachine(scenario, scenario.machine);
    if (key == "pinning" || key == "cpus" || key == "cpu-nodes")
        resetField(scenario, "seats");
    if (text.empty())
        resetField(scenario, key);
    else
        setField(scenario, key, text);
    return scenario;
}

Scenario withOptions(Scenario scenario, const std::vector<Assignment>& options) {
    for (const auto& [key, text] : options)
        if (key == "machine" || key == "input")
            scenario = withSetting(scenario, key, text);
    return withAssignments(scenario, options);
}

std::string noteOn(std::string_view key, const Run& run) {
    const std::vector<Seat>& seats = run.steps.back().plan.seats;
    const bool oneNode = run.machine.nodes.size() == 1;
    if (key == "input" && run.scenario.charge)
        return "all charges are " + fieldText(run.scenario, "charge") + ", as set under More";
    if (key == "pinning" && run.scenario.pinning != "none" && !seats.front().pinned())
        return "no effect: binding is not allowed";
    if (key == "pinning" && !run.scenario.seats.empty())
        return "threads moved; click to reset";
    if (key == "pinning" && oneNode)
        return "little effect on one node";
    if (key == "stealing" && seats.size() == 1)
        return "no effect with one thread";
    if (key == "stealing" && std::ranges::count(seats, seats.front().node, &Seat::node) == std::ssize(seats))
        return "no effect: threads on one node";
    if (key == "placement" && oneNode)
        return "no effect on one node";
    if (key == "placement" && !run.simulated() && !run.pages.found)
        return "not confirmed by the kernel";
    return {};
}

FileKind kindOfFile(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(path, 0, "cannot be read: " + file.errorString().toStdString(), "check the file's name");
    const QByteArray start = file.read(1 << 16);
    const auto endsIn = [&](const char* suffix) { return file.fileName().endsWith(suffix, Qt::CaseInsensitive); };
    const auto hasLine = [&](const char* pattern) {
        return QString::fromUtf8(start).contains(QRegularExpression(pattern, QRegularExpression::MultilineOption));
    };
    if (endsIn(".nearfar") || looksLikeRun({start.data(), static_cast<std::size_t>(start.size())}))
        return FileKind::run;
    if (endsIn(".toml"))
        return hasLine(R"(^\W*nearfar_machine\b)") ? FileKind::machine : FileKind::scenario;
    return endsIn(".xml") || hasLine(R"(^\s*available: \d+ nodes)") ? FileKind::machine : FileKind::particles;
}

Scenario startingScenario(const std::string& file, std::vector<Assignment> options) {
    const auto option = [&](std::string_view key) { return std::ranges::find(options, key, &Assignment::key); };
    if (!file.empty()) {
        const FileKind kind = kindOfFile(file);
        if (kind == FileKind::scenario)
            return withAssignments(openScenario(file), options);
        const std::string key = kind == FileKind::machine ? "machine" : "input";
        if (option(key) != options.end())
            throw InputError(file, 0, "is given beside --" + key, "give only one of them");
        options.push_back({key, file});
    }
    if (option("input") != options.end() || option("generate") != options.end() || option("count") != options.end())
        return withAssignments({}, options);
    return withOptions(eventifyScenario(), options);
}

} // namespace nearfar::gui
