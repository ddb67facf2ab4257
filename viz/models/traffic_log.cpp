#include "viz/models/traffic_log.hpp"

#include <algorithm>

namespace nearfar::viz {

TrafficLog::TrafficLog(const Run& run, const RunTransfers& reads, CountedPer counted) : unit(counted) {
    const bool ofNodes = unit == CountedPer::node;
    std::vector<bool> takesPart(ofNodes ? run.machine.nodes.size() : run.machine.cores.size(), ofNodes);
    for (std::size_t index = 0; index < run.steps.size(); ++index) {
        const Step& step = run.steps[index];
        const auto event = [&](Nanoseconds time, TaskId task, std::uint64_t bytes, int from, int to, bool remote) {
            takesPart[from] = true;
            return Event{time,
                         bytes,
                         task,
                         static_cast<std::uint16_t>(from),
                         static_cast<std::uint16_t>(to),
                         static_cast<std::uint16_t>(index),
                         remote};
        };
        for (const Seat& seat : step.plan.seats)
            takesPart[placeOf(seat, unit)] = true;
        transfers.reserve(transfers.size() + reads[index].size());
        for (const Transfer& read : reads[index])
            if (!ofNodes || read.firstOfNode)
                transfers.push_back(event(read.time, read.reader, read.bytes, ofNodes ? read.fromNode : read.fromCore,
                                          ofNodes ? read.toNode : read.toCore, read.fromNode != read.toNode));
        for (TaskId task = 0; task < step.trace.records.size(); ++task) {
            const TaskRecord& record = step.trace.records[task];
            if (record.stolenFrom == noWorker)
                continue;
            const Seat &victim = step.plan.seats[record.stolenFrom], &thief = step.plan.seats[record.worker];
            steals.push_back(
                event(record.start, task, 0, placeOf(victim, unit), placeOf(thief, unit), victim.node != thief.node));
        }
    }
    std::ranges::sort(steals, {}, &Event::time);
    for (int place = 0; place < std::ssize(takesPart); ++place)
        if (takesPart[place])
            places.push_back(place);
    if (!ofNodes)
        std::ranges::stable_sort(places, {}, [&](int core) { return run.machine.cores[core].node; });
}

} // namespace nearfar::viz
