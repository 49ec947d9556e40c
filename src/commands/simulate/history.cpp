#include "commands/simulate/history.h"

#include <algorithm>
#include <unordered_map>

#include "explain/narrate.h"

namespace unwedge::simulate {
namespace {

/// Each variable that the last step changed, with its value before.
std::vector<IncrementalInterpreter::Write> net_changes(const IncrementalInterpreter& machine) {
  std::vector<IncrementalInterpreter::Write> writes(machine.overwritten().begin(),
                                                    machine.overwritten().end());
  std::ranges::stable_sort(writes, {}, &IncrementalInterpreter::Write::variable);
  const auto later = std::ranges::unique(writes, {}, &IncrementalInterpreter::Write::variable);
  writes.erase(later.begin(), later.end());
  std::erase_if(writes, [&](const IncrementalInterpreter::Write& write) {
    return write.value == machine.value(write.variable);
  });
  return writes;
}

class Replayer {
 public:
  explicit Replayer(const Run& run) : run_(run), machine_(run.plan()) { machine_.start(run.choices()); }

  const IncrementalInterpreter& take(EventId event) {
    if (!machine_.take(run_.log()[event.index].step))
      throw InternalError("a simulated run cannot be replayed");
    machine_.network().noticed().clear();
    return machine_;
  }
  const IncrementalInterpreter& machine() const { return machine_; }

 private:
  const Run& run_;
  IncrementalInterpreter machine_;
};

}  // namespace

EventPath history_to(EventId last) {
  EventPath history;
  history.reserve(last.index);
  for (std::size_t event = 1; event <= last.index; ++event) history.emplace_back(event);
  return history;
}

EventPath without_loops(const Run& run, const EventPath& history) {
  // States are told apart by a hash. The interpreter confirms every trace, so a collision cannot pass.
  const auto mark = [](VariableId variable, Value value) {
    return scrambled(scrambled(variable.index + 1) + value);
  };
  Replayer replayer(run);
  EventPath kept;
  std::vector<std::uint64_t> hashes = {0};
  std::unordered_map<std::uint64_t, std::size_t> lengths = {{0, 0}};
  for (const EventId event : history) {
    const IncrementalInterpreter& machine = replayer.take(event);
    std::uint64_t hash = hashes.back();
    for (const IncrementalInterpreter::Write& write : net_changes(machine))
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

State state_after(const Run& run, const EventPath& history, std::size_t count) {
  Replayer replayer(run);
  for (const EventId event : std::span(history).first(count)) replayer.take(event);
  return replayer.machine().state();
}

std::vector<SimulatedStep> timeline_of(const Run& run, const EventPath& history, std::size_t most) {
  const System& system = run.plan().system;
  Replayer replayer(run);
  std::vector<SimulatedStep> timeline;
  for (std::size_t index = 0; index < history.size(); ++index) {
    const IncrementalInterpreter& machine = replayer.take(history[index]);
    if (index >= most / 2 && history.size() - index > most / 2) continue;
    const Event& event = run.log()[history[index].index];
    const TraceStep step = narrate(system, event.step);
    SimulatedStep& beat = timeline.emplace_back(
        SimulatedStep{history[index].index, step.name, step.path.text(IndexStyle::Dropped),
                      std::string(step.kind > TraceStep::Kind::Test ? name_of(step.kind) : ""),
                      run.log()[event.cause.index].time, event.time});
    for (const IncrementalInterpreter::Write& write : net_changes(machine)) {
      if (auto change = visible_value(system, write.variable, machine.value(write.variable)))
        beat.changes.push_back(std::move(*change));
    }
  }
  return timeline;
}

}  // namespace unwedge::simulate
