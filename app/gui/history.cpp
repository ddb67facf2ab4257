#include "app/gui/history.hpp"

#include "viz/figures/wording.hpp"

namespace nearfar::gui {
namespace {

std::size_t roughBytes(const viz::Exhibit& exhibit) {
    constexpr std::size_t perTask = 110, perParticle = 80;
    std::size_t bytes =
        perParticle * exhibit.run.particles.size() +
        sizeof(viz::TrafficLog::Event) * (exhibit.nodeTraffic.transfers.size() + exhibit.coreTraffic.transfers.size());
    for (const Step& step : exhibit.run.steps)
        bytes += perTask * step.graph.tasks.size() + sizeof(Access) * step.graph.accesses.values.size() +
                 sizeof(TaskId) * step.graph.successors.values.size();
    return bytes;
}

} // namespace

std::size_t History::add(Setup setup, QString prefix, std::shared_ptr<const viz::Exhibit> exhibit) {
    entries_.push_back({std::move(setup), std::move(prefix)});
    refill(entries_.size() - 1, std::move(exhibit));
    return entries_.size() - 1;
}

void History::refill(std::size_t index, std::shared_ptr<const viz::Exhibit> exhibit) {
    std::size_t bytes = roughBytes(*exhibit);
    for (std::size_t older = entries_.size(); older-- > 0;) {
        Entry& entry = entries_[older];
        bytes += entry.exhibit ? roughBytes(*entry.exhibit) : 0;
        if (bytes > budget_ && entry.exhibit.use_count() == 1)
            entry.exhibit.reset();
    }
    Entry& entry = entries_[index];
    entry.seconds = exhibit->summary.seconds.run;
    entry.simulated = exhibit->run.simulated();
    entry.problem = viz::problemText(exhibit->run);
    entry.policies = viz::policiesText(exhibit->run);
    entry.exhibit = std::move(exhibit);
}

void History::visit(std::size_t index, bool replacing) {
    trail_.resize(position_ + (replacing && position_ >= 0 ? 0 : 1));
    trail_.push_back(index);
    position_ = static_cast<int>(trail_.size()) - 1;
}

std::optional<std::size_t> History::stepsAway(int steps) const {
    const int position = position_ + steps;
    return position >= 0 && position < std::ssize(trail_) ? std::optional(trail_[position]) : std::nullopt;
}

} // namespace nearfar::gui
