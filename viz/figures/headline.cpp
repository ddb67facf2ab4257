#include "viz/figures/headline.hpp"

#include "engine/model/scenario_fields.hpp"
#include "viz/figures/wording.hpp"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace nearfar::viz {
namespace {

struct Part {
    double Accounting::* seconds;
    const char* activity;

    /// For an average thread, so that the parts sum to the run's time whatever the number of threads.
    double of(const Exhibit& exhibit) const {
        return exhibit.summary.accounting.*seconds / static_cast<double>(exhibit.summary.workers.size());
    }
    /// A measured run cannot tell arithmetic from waiting for memory.
    QString activityIn(const Run& run) const {
        return seconds == &Accounting::compute && !run.simulated() ? "in its tasks" : activity;
    }
};
constexpr std::array parts{Part{&Accounting::compute, "computing"},
                           Part{&Accounting::localMemory, "waiting for local memory"},
                           Part{&Accounting::remoteMemory, "waiting for remote memory"},
                           Part{&Accounting::scheduling, "in the scheduler"}, Part{&Accounting::idle, "idle"}};

QString whereTimeWent(const Exhibit& exhibit) {
    std::array sorted = parts;
    std::ranges::sort(sorted, std::greater{}, [&](const Part& part) { return part.of(exhibit); });
    double whole = 0;
    for (const Part& part : parts)
        whole += part.of(exhibit);
    QStringList shares;
    for (const Part& part : std::span(sorted).first(3))
        if (part.of(exhibit) > 0)
            shares << percentText(part.of(exhibit), whole) + ' ' + part.activityIn(exhibit.run);
    return shares.empty() ? "There was nothing to compute." : "A thread's time: " + shares.join(", ") + '.';
}

/// The part that moved most in the direction of the whole, and the one that moved most against it, if that matters.
QString largestDifference(const Exhibit& now, const Exhibit& before, bool faster) {
    const auto gain = [&](const Part& part) { return (part.of(before) - part.of(now)) * (faster ? 1 : -1); };
    const Part &cause = *std::ranges::max_element(parts, {}, gain),
               &offset = *std::ranges::min_element(parts, {}, gain);
    QString sentence =
        QString("Each thread spends %1 %2 %3")
            .arg(secondsText(std::abs(gain(cause))), faster ? "less" : "more", cause.activityIn(now.run));
    if (-gain(offset) > 0.3 * gain(cause))
        sentence += QString(", but %1 %2 %3")
                        .arg(secondsText(-gain(offset)), faster ? "more" : "less", offset.activityIn(now.run));
    return sentence + '.';
}

/// The baseline by the one setting that sets it apart, such as "with pinning none".
QString baselineName(const Scenario& now, const Scenario& before) {
    constexpr qsizetype longestName = 24;
    std::vector<std::string_view> keys;
    for (const ScenarioField& field : scenarioFields())
        if (fieldText(before, field.key) != fieldText(now, field.key))
            keys.push_back(field.key);
    if (now.threads != before.threads) // The program chooses the tiles by the threads.
        std::erase(keys, "tile");
    const bool otherMachine = now.machine != before.machine;
    if (keys.size() != 1 && !otherMachine)
        return "before";
    const QString value = text(fieldText(before, otherMachine ? "machine" : keys[0])).section('/', -1);
    if (value.isEmpty() || value.size() > longestName)
        return "before";
    if (otherMachine)
        return "on " + value;
    return "with " + (keys[0] == "threads" ? countText(value.toInt(), "thread") : text(keys[0]) + ' ' + value);
}

void compare(Headline& headline, const Exhibit& now, const Exhibit& before) {
    const RunTimes &times = now.summary.seconds, &earlier = before.summary.seconds;
    const QString name =
        QString("%1 (%2)").arg(baselineName(now.run.scenario, before.run.scenario), secondsText(earlier.run));
    const bool faster = times.run < earlier.run;
    const double ratio = faster ? earlier.run / times.run : times.run / earlier.run;
    const bool measured = !now.run.simulated();
    const bool repeated = now.run.repetitionSeconds.size() > 1 && before.run.repetitionSeconds.size() > 1;
    if (!std::isfinite(ratio) || ratio < 1.005) {
        headline.change = "As fast as " + name;
    } else if (measured && repeated && times.min <= earlier.max && earlier.min <= times.max) {
        headline.change = "Within the noise: as fast as " + name;
    } else {
        headline.trend = faster ? Headline::Trend::faster : Headline::Trend::slower;
        headline.change =
            QString("%1× %2 than %3").arg(QString::number(ratio, 'f', 2), faster ? "faster" : "slower", name);
        headline.why = largestDifference(now, before, faster);
        if (measured && !repeated)
            headline.why += " Timed once, so it may be noise.";
    }
}

Headline::Fact energyFact(const Run& run) {
    const double energy = *run.result.energy;
    QString explanation = "Half the sum of charge times potential: " + QString::number(energy, 'g', 12);
    if (run.result.forceError)
        explanation += "\nThe forces' sampled rms error is " + QString::number(*run.result.forceError, 'g', 2);
    if (!run.particles.inAngstromAndE)
        return {"energy", QString::number(energy, 'g', 7), "input's units", explanation};
    return {"energy", QString::number(energy, 'g', 7) + " e²/Å",
            QString::number(energy * kilojoulesPerMole, 'g', 7) + " kJ/mol", explanation};
}

} // namespace

Headline::Headline(const Shown& shown) {
    const Exhibit& now = *shown.current;
    const Summary& summary = now.summary;
    time = secondsText(summary.seconds.run);
    origin = now.run.simulated() ? "Simulated" : "Measured";
    originExplanation = now.run.simulated()
                            ? "The real task graph and scheduler on a model of the machine; no arithmetic was done"
                            : "Timed from the first task to the last; the 75% quantile of " +
                                  countText(now.run.repetitionSeconds.size(), "repetition");
    change = "Change a setting to compare";
    why = whereTimeWent(now);
    if (shown.baseline)
        compare(*this, now, *shown.baseline);

    const auto share = [&](const char* name, double (Summary::*of)() const, const char* explanation) {
        const QString before = shown.baseline ? "was " + percentText((shown.baseline->summary.*of)(), 1) : "";
        return Fact{name, percentText((summary.*of)(), 1), before, explanation};
    };
    facts = {share("remote bytes", &Summary::remoteShare,
                   "The share of the bytes read that came from another node, derived from the schedule"),
             share("idle time", &Summary::idleShare, "The share of the threads' time in which they found no task")};
    if (now.run.result.energy)
        facts.push_back(energyFact(now.run));
}

bool isSameProblem(const Run& one, const Run& other) {
    return one.simulated() == other.simulated() && one.scenario.workload == other.scenario.workload &&
           one.result.order == other.result.order && one.result.ws == other.result.ws &&
           one.tree.boxes == other.tree.boxes && one.particles == other.particles;
}

} // namespace nearfar::viz
