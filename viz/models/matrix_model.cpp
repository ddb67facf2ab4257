#include "viz/models/matrix_model.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace nearfar::viz {
namespace {

MatrixModel withTotals(MatrixModel model) {
    const std::size_t parties = model.parties.size();
    model.sent.resize(parties);
    model.received.resize(parties);
    for (std::size_t from = 0; from < parties; ++from)
        for (std::size_t to = 0; to < parties; ++to) {
            const std::uint64_t cell = model.bytes[from][to];
            model.sent[from] += cell;
            model.received[to] += cell;
            model.total += cell;
            model.remote += model.parties[from].node == model.parties[to].node ? 0 : cell;
            model.largest = std::max(model.largest, cell);
            if (cell > 0 && (model.smallest == 0 || cell < model.smallest))
                model.smallest = cell;
        }
    return model;
}

} // namespace

MatrixModel MatrixModel::ofNodes(const Machine& machine, ByteMatrix bytes) {
    MatrixModel model{.bytes = std::move(bytes)};
    for (const Machine::Node& node : machine.nodes)
        model.parties.push_back({node.osIndex, static_cast<int>(model.parties.size())});
    return withTotals(std::move(model));
}

MatrixModel MatrixModel::ofCores(const Run& run) {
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
    MatrixModel model;
    for (auto& [key, party] : partyOf) {
        party = model.parties.size();
        model.parties.push_back({key.second, key.first});
    }
    model.bytes.assign(partyOf.size(), std::vector<std::uint64_t>(partyOf.size()));
    for (const auto& [cell, bytes] : cells)
        model.bytes[partyOf[keyOf(cell / cores)]][partyOf[keyOf(cell % cores)]] = bytes;
    return withTotals(std::move(model));
}

} // namespace nearfar::viz
