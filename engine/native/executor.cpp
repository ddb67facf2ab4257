#include "engine/native/executor.hpp"

#include "engine/native/block_memory.hpp"
#include "engine/native/spin_locks.hpp"
#include "engine/native/task_log.hpp"
#include "engine/schedule/scheduler.hpp"

namespace nearfar {
namespace {

/// The vDSO reads the time stamp counter, and unlike a bare read of it is ordered and the same on every core.
Nanoseconds now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// One worker's time. A spell lasts from the start of a task until the worker next finds nothing to do.
struct Spells {
    Nanoseconds firstStart = std::numeric_limits<Nanoseconds>::max();
    Nanoseconds lastEnd = 0, total = 0;
};

/// Sets `duration` and `accounting`, from the records if there are any.
void account(Trace& trace, std::span<const Spells> workers, Nanoseconds origin) {
    Nanoseconds inTasks = 0, inSpells = 0;
    for (const TaskRecord& record : trace.records) {
        trace.duration = std::max(trace.duration, record.end);
        inTasks += record.end - record.start;
    }
    if (trace.records.empty())
        trace.duration = std::max<Nanoseconds>(0, std::ranges::max(workers, {}, &Spells::lastEnd).lastEnd - origin);
    for (const Spells& spells : workers)
        inSpells += spells.total - std::max<Nanoseconds>(0, spells.lastEnd - origin - trace.duration);
    if (trace.records.empty())
        inTasks = inSpells;
    const auto seconds = [](Nanoseconds time) { return static_cast<double>(time) * 1e-9; };
    trace.accounting = {.compute = seconds(inTasks),
                        .scheduling = seconds(inSpells - inTasks),
                        .idle = seconds(trace.duration * std::ssize(workers) - inSpells)};
}

/// What the workers share while they run the graph once.
class Repetition {
public:
    Repetition(const TaskGraph& graph, const Plan& plan, Kernel& kernel, TaskLog& log, std::size_t lockedBlocks,
               int crowding, std::uint64_t seed)
        : scheduler_(graph, plan, seed), locks_(lockedBlocks, crowding, ended_), spells_(plan.seats.size()),
          kernel_(kernel), log_(log), crowding_(crowding) {}

    void work(WorkerId worker, std::span<const BlockId> blocks, Recording recording) {
        try {
            for (const BlockId block : blocks)
                kernel_.initialize(block);
            awaitOthers();
            spells_[worker] =
                recording == Recording::on ? takeTasks<Recording::on>(worker) : takeTasks<Recording::off>(worker);
        } catch (const SpinLocks::Abandoned&) {
            return; // The task that failed reports why.
        } catch (...) {
            ended_.raise();
            begun_.raise();
            throw;
        }
    }

    Trace trace(Recording recording) const {
        const Nanoseconds origin = std::ranges::min(spells_, {}, &Spells::firstStart).firstStart;
        Trace trace;
        if (recording == Recording::on)
            trace.records = log_.records(origin);
        account(trace, spells_, origin);
        return trace;
    }

private:
    void awaitOthers() {
        if (arrived_.fetch_add(1, std::memory_order_acq_rel) + 1 == spells_.size())
            begun_.raise();
        begun_.await(1, crowding_);
    }

    template <Recording recording>
    Spells takeTasks(WorkerId worker) {
        Spells spells;
        TaskLog::Writer log(log_);
        for (Backoff backoff(crowding_); !ended_.reached(1);) {
            std::optional<Pick> pick = scheduler_.next(worker);
            if (!pick) {
                idle(backoff);
                continue;
            }
            const Nanoseconds spellStart = now();
            for (Nanoseconds start = spellStart;;) {
                kernel_.run(pick->task, worker, locks_);
                if constexpr (recording == Recording::on)
                    log.add({start, now(), pick->task, worker, pick->stolenFrom});
                scheduler_.finish(worker, pick->task);
                pick = scheduler_.next(worker);
                if (!pick || ended_.reached(1))
                    break;
                if constexpr (recording == Recording::on)
                    start = now();
            }
            spells.firstStart = std::min(spells.firstStart, spellStart);
            spells.lastEnd = now();
            spells.total += spells.lastEnd - spellStart;
            backoff.reset();
        }
        return spells;
    }

    /// Sleepers wake by themselves, so that finishing a task never has to look for them.
    void idle(Backoff& backoff) {
        if (!backoff.spinning() && scheduler_.done())
            ended_.raise();
        else if (!backoff.pause())
            ended_.sleepUntil(1, backoff.nap());
    }

    Signal begun_, ended_;
    Scheduler scheduler_;
    SpinLocks locks_;
    std::vector<Spells> spells_;
    std::atomic<std::size_t> arrived_ = 0;
    Kernel& kernel_;
    TaskLog& log_;
    int crowding_;
};

std::size_t lockedBlocksOf(const TaskGraph& graph) {
    const auto& accesses = graph.accesses.values;
    return std::ranges::find(accesses, Use::accumulate, &Access::use) == accesses.end() ? 0 : graph.blocks.size();
}

/// A log entry, a record, two counters and a queue slot for each task, and an address for each block.
std::uint64_t bookkeepingBytes(const TaskGraph& graph, std::size_t lockedBlocks) {
    return graph.tasks.size() * (sizeof(TaskLog::Entry) + sizeof(TaskRecord) + 3 * sizeof(TaskId)) +
           graph.blocks.size() * sizeof(std::byte*) + lockedBlocks * cacheLineBytes;
}

} // namespace

class Executor::State {
public:
    State(Team& workers, const Machine& host, const TaskGraph& tasks, const Plan& placed, Kernel& arithmetic,
          Warnings& warnings)
        : team(workers), graph(tasks), plan(placed), kernel(arithmetic), lockedBlocks(lockedBlocksOf(graph)),
          memory(team, host, graph, plan, bookkeepingBytes(graph, lockedBlocks), warnings) {}

    TaskLog log;
    Team& team;
    const TaskGraph& graph;
    const Plan& plan;
    Kernel& kernel;
    std::size_t lockedBlocks;
    BlockMemory memory;
};

Executor::Executor(Team& team, const Machine& host, const TaskGraph& graph, const Plan& plan, Kernel& kernel,
                   Warnings& warnings)
    : state_(std::make_unique<State>(team, host, graph, plan, kernel, warnings)) {
    kernel.attach(state_->memory.addresses(), plan.seats.size());
}

Executor::~Executor() = default;

Trace Executor::run(std::uint64_t seed, Recording recording) {
    State& state = *state_;
    if (recording == Recording::on)
        state.log.reset(state.graph.tasks.size(), state.plan.seats.size());
    Repetition repetition(state.graph, state.plan, state.kernel, state.log, state.lockedBlocks, state.team.crowding(),
                          seed);
    state.team.onEach(
        [&](WorkerId worker) { repetition.work(worker, state.memory.blocksFilledBy(worker), recording); });
    return repetition.trace(recording);
}

Pages Executor::pages() const {
    return state_->memory.pages();
}

} // namespace nearfar
