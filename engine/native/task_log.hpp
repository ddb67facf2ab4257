#pragma once

#include "engine/model/step.hpp"

#include <array>
#include <atomic>

namespace nearfar {

/// Collects the records of a run. Nobody knows beforehand how many tasks a worker will take, so each one claims room
/// for a few dozen at a time from one array, and fills it alone.
class TaskLog {
public:
    struct Entry {
        Nanoseconds start = 0, end = 0;
        TaskId task = 0;
        WorkerId worker = noWorker, stolenFrom = noWorker;
    };

    class Writer {
    public:
        explicit Writer(TaskLog& log) : log_(log) {}

        void add(const Entry& entry) {
            if (room_.empty())
                room_ = log_.chunks_[log_.claimed_.fetch_add(1, std::memory_order_relaxed)].entries;
            room_.front() = entry;
            room_ = room_.subspan(1);
        }

    private:
        TaskLog& log_;
        std::span<Entry> room_;
    };

    /// Forgets all, and makes room for that many tasks.
    void reset(std::size_t tasks, std::size_t workers) {
        chunks_.assign(tasks / chunkEntries + workers, {});
        claimed_ = 0;
        tasks_ = tasks;
    }

    /// By task, with times counted from `origin`.
    std::vector<TaskRecord> records(Nanoseconds origin) const {
        std::vector<TaskRecord> records(tasks_);
        for (const Chunk& chunk : chunks_)
            for (const Entry& entry : chunk.entries)
                if (entry.worker != noWorker)
                    records[entry.task] = {entry.start - origin, entry.end - origin, entry.worker, entry.stolenFrom};
        return records;
    }

private:
    static constexpr std::size_t chunkEntries = 64;
    struct alignas(64) Chunk {
        std::array<Entry, chunkEntries> entries;
    };

    alignas(64) std::atomic<std::size_t> claimed_ = 0;
    std::vector<Chunk> chunks_;
    std::size_t tasks_ = 0;
};

} // namespace nearfar
