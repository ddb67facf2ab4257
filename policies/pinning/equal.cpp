#include "policies/pinning/pinning.hpp"

#include <algorithm>

namespace nearfar::pinning {

// Equal Pinning of Morgenstern et al. Dealing t threads to n nodes gives the first t mod n of them one more, as the
// paper asks, and extends it to unequal nodes. The threads of a node are then numbered consecutively.
std::vector<Seat> equal(const Setting& setting) {
    std::vector<Seat> seats = scatter(setting);
    std::ranges::stable_sort(seats, {}, &Seat::node);
    return seats;
}

} // namespace nearfar::pinning
