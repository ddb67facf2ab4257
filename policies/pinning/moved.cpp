#include "policies/pinning/pinning.hpp"

#include <algorithm>
#include <sstream>

namespace nearfar::pinning {

std::vector<Seat> moved(std::vector<Seat> seats, const Setting& setting) {
    const std::vector<Machine::Pu>& pus = setting.machine.pus;
    std::istringstream list(setting.scenario.seats);
    for (std::string item; std::getline(list, item, ',');) {
        std::istringstream words(item);
        int thread = -1, cpu = -1;
        char sign = 0, rest = 0;
        if (!(words >> thread >> sign >> cpu) || sign != '=' || thread < 0 || words >> rest)
            throw InputError("seats '" + item + "' is not THREAD=CPU", "give a list such as 3=14,5=20");
        const auto pu = std::ranges::find(pus, cpu, &Machine::Pu::osIndex);
        if (pu == pus.end())
            throw InputError("seats names CPU " + std::to_string(cpu) + ", which this run cannot use",
                             "see the CPUs with `nearfar machine`");
        if (thread < std::ssize(seats))
            seats[thread] = seatOn(setting.machine, static_cast<int>(pu - pus.begin()));
    }
    return seats;
}

} // namespace nearfar::pinning
