#pragma once

#include "engine/model/kernel.hpp"
#include "engine/model/step.hpp"
#include "engine/native/team.hpp"

namespace nearfar {

enum class Recording : bool { off, on };

/// Runs a task graph on the host. It owns the blocks' memory, so read the kernel's results while it lives.
class Executor {
public:
    /// Maps the blocks where the plan puts them and attaches the kernel. All arguments must outlive it.
    Executor(Team& team, const Machine& host, const TaskGraph& graph, const Plan& plan, Kernel& kernel,
             Warnings& warnings);
    ~Executor();

    /// One repetition: initializes every block, then runs every task. Rethrows what the kernel throws.
    /// Without recording, the trace has no records and its accounting counts scheduling as compute.
    Trace run(std::uint64_t seed, Recording recording = Recording::on);
    /// Asks the kernel where the pages are, so call it after a repetition.
    Pages pages() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace nearfar
