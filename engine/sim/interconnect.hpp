#pragma once

#include "engine/model/machine.hpp"

#include <algorithm>

namespace nearfar::sim {

inline constexpr int noCore = -1;
inline constexpr double lineBytes = 64;

/// Something that serves one user at a time, in the order of their arrival.
struct Server {
    double freeAt = 0;

    /// Returns how long the user takes, waiting included.
    double serve(double now, double ns) {
        freeAt = std::max(freeAt, now) + ns;
        return freeAt - now;
    }
};

/// A counter, a queue's end or a lock: a line that moves to each core that updates it.
struct SharedWord {
    Server line;
    int lastCore = noCore;
};

/// How long lines and blocks take between cores, caches and memory. All times are in nanoseconds.
class Interconnect {
public:
    /// The machine must outlive it.
    explicit Interconnect(const Machine& machine);

    /// A line that one core has just written, to another core. One that `noCore` wrote is at hand.
    double lineNs(int fromCore, int toCore) const {
        return fromCore == toCore || fromCore == noCore ? 0 : transferNs(places_[fromCore], places_[toCore]);
    }
    /// Waits for the word, fetches it, and keeps others from it for `holdNs` more.
    double update(SharedWord& word, int core, double now, double holdNs = 0) const {
        const double ns = lineNs(word.lastCore, core) + costs_.atomicNs + holdNs;
        word.lastCore = core;
        return word.line.serve(now, ns);
    }

    double fromSharedCache(double bytes) const;
    double fromCore(int holder, int core, double bytes, double now);
    /// The core first spends `earlierNs` on other parts of the block, while this part already waits its turn.
    double fromMemory(int home, int core, double bytes, double now, double earlierNs);
    /// Takes a share of the bandwidth, but keeps no core waiting.
    void writeBack(int home, int core, double bytes, double now);

private:
    struct Place {
        int node = 0, sharedCache = 0;
    };

    double transferNs(Place from, Place to) const {
        // Chiplets of one node exchange lines through the memory controller.
        const bool chiplets = from.node == to.node && from.sharedCache != to.sharedCache;
        return (chiplets ? costs_.memoryLatencyNs : costs_.cacheTransferNs)[from.node][to.node];
    }
    double streamNs(double latencyNs, int node, double bytes) const;
    double crossLink(int from, int to, double bytes, double now);

    const MachineCosts& costs_;
    std::vector<Place> places_; ///< For each core.
    std::vector<double> controllerGBs_;
    std::vector<Server> controllers_;
    std::vector<Server> links_; ///< For each ordered pair of nodes.
};

} // namespace nearfar::sim
