#pragma once

#include "engine/model/ids.hpp"

#include <atomic>
#include <optional>
#include <vector>

namespace nearfar {

inline constexpr std::size_t cacheLineBytes = 64;

/// A first-in, first-out queue for many threads. It has a slot for every task that will ever enter it,
/// so it needs no lock, never wraps around and never allocates.
class ReadyQueue {
public:
    /// Call once, before any other thread knows of the queue.
    void reserve(std::size_t tasks) {
        slots_ = std::vector<std::atomic<TaskId>>(tasks + 1);
        for (std::atomic<TaskId>& slot : slots_)
            slot.store(vacant, std::memory_order_relaxed);
    }

    void push(TaskId task) {
        slots_[tail_.fetch_add(1, std::memory_order_relaxed)].store(task, std::memory_order_release);
    }

    /// Writes nothing while the queue is empty, so idle workers that poll it disturb nobody.
    std::optional<TaskId> pop() {
        std::uint32_t head = head_.load(std::memory_order_relaxed);
        for (;;) {
            const TaskId task = slots_[head].load(std::memory_order_acquire);
            if (task == vacant)
                return std::nullopt;
            if (head_.compare_exchange_weak(head, head + 1, std::memory_order_relaxed))
                return task;
        }
    }

private:
    static constexpr TaskId vacant = std::numeric_limits<TaskId>::max();

    std::vector<std::atomic<TaskId>> slots_; ///< The last one stays vacant.
    alignas(cacheLineBytes) std::atomic<std::uint32_t> head_ = 0;
    alignas(cacheLineBytes) std::atomic<std::uint32_t> tail_ = 0;
};

} // namespace nearfar
