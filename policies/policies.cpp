#include "policies/policies.hpp"

#include "policies/partition/partition.hpp"
#include "policies/pinning/pinning.hpp"
#include "policies/placement/placement.hpp"
#include "policies/stealing/stealing.hpp"

namespace nearfar {
namespace {

/// A row called "name:ARGUMENT" answers to every value that starts with "name:".
template <class Row>
const Row& rowFor(const std::vector<Row>& table, std::string_view option, std::string_view value) {
    if (const std::size_t colon = value.find(':'); colon != std::string_view::npos)
        for (const Row& row : table)
            if (row.name.starts_with(value.substr(0, colon + 1)))
                return row;
    return choose(table, option, value);
}

} // namespace

const Pinning& Policies::pinning(const Scenario& scenario) const {
    return rowFor(pinnings, "pinning", scenario.pinning);
}

const Stealing& Policies::stealing(const Scenario& scenario) const {
    return rowFor(stealings, "stealing", scenario.stealing);
}

const Partition& Policies::partition(const Scenario& scenario) const {
    return rowFor(partitions, "partition", scenario.partition);
}

const Placement& Policies::placement(const Scenario& scenario) const {
    return rowFor(placements, "placement", scenario.placement);
}

std::vector<Seat> Policies::seats(const Setting& setting) const {
    return pinning::moved(pinning(setting.scenario).seats(setting), setting);
}

Policies builtInPolicies() {
    Policies policies;
    policies.pinnings = {
        {"compact", "Fill one NUMA node's cores before the next, to keep traffic local", pinning::compact},
        {"equal", "Give every node an equal run of consecutive threads", pinning::equal},
        {"none", "Let the operating system place and move the threads", pinning::none},
        {"scatter", "Deal threads to the nodes in turn, to use every memory controller", pinning::scatter},
    };
    policies.stealings = {
        {"prefer-local", "Steal within the own node first, then from the nearest others", stealing::preferLocal},
        {"any", "Steal from any worker, however far away", stealing::any},
        {"local-only", "Steal within the own node alone, even if that means idling", stealing::localOnly},
    };
    policies.partitions = {
        {"morton", "Cut each level's boxes, in Morton order, into equal parts", partition::morton},
    };
    policies.placements = {
        {"owner", "Bind each block's pages to the node of the thread that owns it", placement::owner},
        {"serial", "Let thread 0 touch all data first, which puts it on one node", placement::serial},
        {"first-touch", "Let each owner touch its data first, and bind nothing", placement::firstTouch},
        {"interleave", "Deal pages to all nodes in turn, whoever uses them", placement::interleave},
        {"bind:NODES", "Keep all data on the listed nodes, as in bind:0 or bind:0,2-3", placement::bind},
        {"migrate", "Start as serial, then move the pages to their owners' nodes", placement::migrate},
    };
    return policies;
}

} // namespace nearfar
