#include "viz/models/matrix_model.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace nearfar::viz {
namespace {

void countCores(const Run& run, MatrixModel& model) {
    const std::size_t cores = run.machine.cores.size();
    std::unordered_map<std::size_t, std::uint64_t> cells;
    for (const Step& step : run.steps)
        forEachTransfer(run.machine, step, CountedPer::core, [&](const Transfer& transfer) {
            cells[transfer.fromCore * cores + transfer.toCore] += transfer.bytes;
        });

    const auto keyOf = [&](std::size_t core) {
        return std::pair(run.machine.cores[core].node, static_cast<int>(core));
    };
    std::map<std::pair<int, int>, std::size_t> partyOf;
    for (const Seat& seat : run.steps.back().plan.seats)
        partyOf.try_emplace(keyOf(seat.core));
    for (const auto& [cell, bytes] : cells) {
        partyOf.try_emplace(keyOf(cell / cores));
        partyOf.try_emplace(keyOf(cell % cores));
    }
    for (auto& [key, party] : partyOf) {
        party = model.parties.size();
        model.parties.push_back({key.second, key.first});
    }
    model.bytes.assign(partyOf.size(), std::vector<std::uint64_t>(partyOf.size()));
    for (const auto& [cell, bytes] : cells)
        model.bytes[partyOf[keyOf(cell / cores)]][partyOf[keyOf(cell % cores)]] = bytes;
}

} // namespace

MatrixModel::MatrixModel(const Run& run, CountedPer unit) {
    if (unit == CountedPer::core) {
        countCores(run, *this);
    } else {
        for (const Machine::Node& node : run.machine.nodes)
            parties.push_back({node.osIndex, static_cast<int>(parties.size())});
        bytes = nodeBytes(run.machine, run.steps);
    }
    sent.resize(parties.size());
    received.resize(parties.size());
    for (std::size_t from = 0; from < parties.size(); ++from)
        for (std::size_t to = 0; to < parties.size(); ++to) {
            const std::uint64_t cell = bytes[from][to];
            sent[from] += cell;
            received[to] += cell;
            total += cell;
            remote += parties[from].node == parties[to].node ? 0 : cell;
            largest = std::max(largest, cell);
            if (cell > 0 && (smallest == 0 || cell < smallest))
                smallest = cell;
        }
}

} // namespace nearfar::viz
