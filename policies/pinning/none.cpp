#include "policies/pinning/pinning.hpp"

namespace nearfar::pinning {

// Linux starts a thread on the idlest CPU of the idlest node, which spreads a new team as `scatter` does.
std::vector<Seat> none(const Setting& setting) {
    std::vector<Seat> seats = scatter(setting);
    for (Seat& seat : seats)
        seat.allowedPus.clear();
    return seats;
}

} // namespace nearfar::pinning
