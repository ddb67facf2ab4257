#pragma once

#include "engine/model/planned_pages.hpp"
#include "engine/native/pool.hpp"
#include "engine/native/team.hpp"

namespace nearfar {

/// The memory of a graph's blocks, with every page brought in on the node that the plan names.
class BlockMemory {
public:
    /// Throws an InputError, before it takes any memory, if the blocks and `otherBytes` do not fit.
    /// The machine, the graph and the plan must outlive it.
    BlockMemory(Team& team, const Machine& host, const TaskGraph& graph, const Plan& plan, std::uint64_t otherBytes,
                Warnings& warnings);

    std::span<std::byte* const> addresses() const { return addresses_; }
    /// The blocks that a worker gives their first content: its own, or all for worker 0 of a serial program.
    std::span<const BlockId> blocksFilledBy(WorkerId worker) const;
    Pages pages() const;

private:
    void checkRoom(std::uint64_t otherBytes) const;
    void map();
    int applyPolicy();
    void touch(std::span<const BlockId> blocks);
    std::span<const BlockId> allForWorkerZero(WorkerId worker) const;

    const Machine& host_;
    const TaskGraph& graph_;
    const Plan& plan_;
    BlockLayout layout_;
    std::vector<std::unique_ptr<Pool>> pools_;
    std::vector<std::byte*> addresses_;
};

} // namespace nearfar
