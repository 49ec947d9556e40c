#include "commands/simulate/history.h"

#include <algorithm>
#include <unordered_map>

#include "explain/narrate.h"
#include "system/describe.h"

namespace unwedge::simulate {
namespace {

/// Each variable that the last step changed, with its value before.
std::vector<Machine::Write> net_changes(const Machine& machine) {
  std::vector<Machine::Write> writes(machine.overwritten().begin(), machine.overwritten().end());
  std::ranges::stable_sort(writes, {}, &Machine::Write::variable);
  const auto later = std::ranges::unique(writes, {}, &Machine::Write::variable);
  writes.erase(later.begin(), later.end());
  std::erase_if(writes,
                [&](const Machine::Write& write) { return write.value == machine.value(write.variable); });
  return writes;
}

class Replayer {
 public:
  explicit Replayer(const Run& run) : run_(run), machine_(run.plan()) { machine_.start(run.choices()); }

  const Machine& take(EventId event) {
    if (!machine_.take(run_.log()[event.index].step))
      throw InternalError("a simulated run cannot be replayed");
    machine_.network().noticed().clear();
    return machine_;
  }
  const Machine& machine() const { return machine_; }

 private:
  const Run& run_;
  Machine machine_;
};

}  // namespace

History history_to(EventId last) {
  History history;
  history.reserve(last.index);
  for (std::size_t event = 1; event <= last.index; ++event) history.emplace_back(event);
  return history;
}

History without_loops(const Run& run, const History& history) {
  // States are told apart by a hash. The interpreter confirms every trace, so a collision cannot pass.
  const auto mark = [](VariableId variable, Value value) {
    return scrambled(scrambled(variable.index + 1) + value);
  };
  Replayer replayer(run);
  History kept;
  std::vector<std::uint64_t> hashes = {0};
  std::unordered_map<std::uint64_t, std::size_t> lengths = {{0, 0}};
  for (const EventId event : history) {
    const Machine& machine = replayer.take(event);
    std::uint64_t hash = hashes.back();
    for (const Machine::Write& write : net_changes(machine))
      hash ^= mark(write.variable, write.value) ^ mark(write.variable, machine.value(write.variable));
    const auto [entry, is_new] = lengths.try_emplace(hash, kept.size() + 1);
    if (is_new) {
      kept.push_back(event);
      hashes.push_back(hash);
    }
    for (const std::size_t length = entry->second; kept.size() > length; kept.pop_back()) {
      lengths.erase(hashes.back());
      hashes.pop_back();
    }
  }
  return kept;
}

State state_after(const Run& run, const History& history, std::size_t count) {
  Replayer replayer(run);
  for (const EventId event : std::span(history).first(count)) replayer.take(event);
  return replayer.machine().state();
}

std::vector<SimulatedStep> timeline_of(const Run& run, const History& history, std::size_t most) {
  const System& system = run.plan().system;
  Replayer replayer(run);
  std::vector<SimulatedStep> timeline;
  for (std::size_t index = 0; index < history.size(); ++index) {
    const Machine& machine = replayer.take(history[index]);
    if (index >= most / 2 && history.size() - index > most / 2) continue;
    const Event& event = run.log()[history[index].index];
    const TraceStep step = narrate(system, event.step);
    SimulatedStep& beat = timeline.emplace_back(
        SimulatedStep{history[index].index, step.name, without_indexes(step.name),
                      std::string(step.kind > TraceStep::Kind::Test ? name_of(step.kind) : ""),
                      run.log()[event.cause.index].time, event.time});
    for (const Machine::Write& write : net_changes(machine)) {
      if (auto change = visible_value(system, write.variable, machine.value(write.variable)))
        beat.changes.push_back(std::move(*change));
    }
  }
  return timeline;
}

}  // namespace unwedge::simulate
