#include "viz/figures/headline.hpp"

#include "viz/figures/wording.hpp"

namespace nearfar::viz {
namespace {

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
    change = shown.comparison ? text(shown.comparison->change) : "Change a setting to compare";
    why = text(shown.comparison && !shown.comparison->why.empty() ? shown.comparison->why
                                                                  : whereTimeWent({now.run, summary}));
    if (shown.comparison)
        trend = shown.comparison->trend;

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

} // namespace nearfar::viz
