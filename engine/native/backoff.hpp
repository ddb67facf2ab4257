#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace nearfar {

/// Paces a thread that polls: it spins at first, then yields, and then tells its caller to sleep.
class Backoff {
public:
    /// `crowding` is the number of threads for each hardware thread. With more than one, spinning would keep the
    /// awaited thread from running, and naps grow so that all sleepers together poll no more often than one would.
    explicit Backoff(int crowding)
        : spins_(crowding > 1 ? 0 : 256), yields_(crowding > 1 ? 4 : 2048),
          nap_(std::min(crowding, 1000) * std::chrono::microseconds(100)) {}

    /// Waits a moment, or returns false if it is time to sleep.
    bool pause() {
        if (rounds_ >= spins_ + yields_)
            return false;
        if (rounds_++ < spins_)
            relax();
        else
            std::this_thread::yield();
        return true;
    }

    /// Whether the last pause was a short one, after which a costly look around is not yet worth it.
    bool spinning() const { return rounds_ < spins_; }
    std::chrono::microseconds nap() const { return nap_; }
    void reset() { rounds_ = 0; }

private:
    static void relax() {
#if defined(__x86_64__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        asm volatile("yield");
#endif
    }

    int spins_, yields_, rounds_ = 0;
    std::chrono::microseconds nap_;
};

} // namespace nearfar
