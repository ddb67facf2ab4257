#pragma once

#include "engine/model/kernel.hpp"
#include "engine/native/backoff.hpp"
#include "engine/native/signal.hpp"

#include <exception>
#include <vector>

namespace nearfar {

/// A lock for each block, each in a cache line of its own.
class SpinLocks final : public BlockLocks {
public:
    /// Leaves a task that waits for a lock which a failed task may never give back.
    struct Abandoned : std::exception {};

    /// `ended` is raised when the run is over.
    SpinLocks(std::size_t blocks, int crowding, Signal& ended) : locks_(blocks), crowding_(crowding), ended_(ended) {}

    void lock(BlockId block) override {
        std::atomic<bool>& held = locks_[block].held;
        while (held.exchange(true, std::memory_order_acquire))
            for (Backoff backoff(crowding_); held.load(std::memory_order_relaxed);) {
                if (ended_.reached(1))
                    throw Abandoned();
                if (!backoff.pause())
                    ended_.sleepUntil(1, backoff.nap());
            }
    }

    void unlock(BlockId block) override { locks_[block].held.store(false, std::memory_order_release); }

private:
    struct alignas(64) Lock {
        std::atomic<bool> held = false;
    };

    std::vector<Lock> locks_;
    int crowding_;
    Signal& ended_;
};

} // namespace nearfar
