#include "policies/pinning/pinning.hpp"

namespace nearfar::pinning {

// Equal Pinning of Morgenstern et al. Dealing t threads to n nodes gives the first t mod n of them one more, as the
// paper asks, and extends it to unequal nodes. The threads of a node are then numbered consecutively.
std::vector<Seat> equal(const Setting& setting) {
    std::vector<std::vector<Seat>> dealt(setting.machine.nodes.size());
    for (const Seat& seat : scatter(setting))
        dealt[seat.node].push_back(seat);
    std::vector<Seat> seats;
    for (const std::vector<Seat>& ofNode : dealt)
        seats.insert(seats.end(), ofNode.begin(), ofNode.end());
    return seats;
}

} // namespace nearfar::pinning
