#include "explain/blame.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "explain/narrate.h"
#include "explain/plain_words.h"
#include "system/replay.h"
#include "system/tolerant.h"

namespace unwedge {
namespace {

class BlameFinder {
 public:
  BlameFinder(const System& system, const Path& path, const Explanation& finding)
      : system_(system), path_(path), finding_(finding), states_(replay(system, path)) {
    for (const auto* waits : {&finding.lead_in, &finding.cycle}) {
      for (const Wait& wait : *waits) waits_.push_back(&wait);
    }
    if (finding.point_of_no_return) turn_ = finding.point_of_no_return->index;
    if (finding.verdict == Verdict::Violation && !path.steps.empty()) turn_ = path.steps.size() - 1;
  }

  /// The more specific kinds come first.
  std::optional<Blame> run() const {
    for (const auto find :
         {&BlameFinder::missed_wake_up, &BlameFinder::wrong_test, &BlameFinder::stale_read,
          &BlameFinder::fatal_decision, &BlameFinder::endless_wait, &BlameFinder::earlier_decision}) {
      if (std::optional<Blame> blame = (this->*find)()) return blame;
    }
    return std::nullopt;
  }

 private:
  const Step& step_at(std::size_t index) const { return system_.steps[path_.steps[index]]; }
  Location locate(Span span) const { return system_.sources->locate(span); }

  bool is_decision(std::size_t index) const {
    const Step& step = step_at(index);
    return finding_.trace[index].is_design && step.kind == Step::Kind::Ordinary &&
           step.role == StepRole::Written && !step.from_scenario;
  }

  Blame blame_step(Blame::Kind kind, std::size_t index, std::string detail = {}) const {
    return {kind, actor_phrase(system_, step_at(index)), std::move(detail), index,
            locate(step_at(index).span)};
  }

  /// How many steps changed what a cache copies, since it last caught up.
  std::size_t changes_merged_by(std::size_t sync) const {
    std::size_t changes = 0;
    for (std::size_t index = sync; index-- > 0 && path_.steps[index] != path_.steps[sync];) {
      changes += std::ranges::any_of(step_at(sync).effects, [&](const Effect& copy) {
        return copy.target && try_evaluate(system_.expressions, copy.expr, states_[index]) !=
                                  try_evaluate(system_.expressions, copy.expr, states_[index + 1]);
      });
    }
    return changes;
  }

  std::optional<Blame> missed_wake_up() const {
    if (!finding_.dead_end || finding_.dead_end->kind != DeadEnd::Kind::NotWoken || waits_.empty()) return {};
    const Wait& sleeper = *waits_.back();
    Blame blame{Blame::Kind::MissedWakeUp, sleeper.actor, "", std::nullopt, sleeper.location};
    for (std::size_t index = path_.steps.size(); index-- > 0;) {
      if (step_at(index).role != StepRole::Sync || finding_.trace[index].component != sleeper.component)
        continue;
      if (changes_merged_by(index) > 1) {
        blame.kind = Blame::Kind::MergedEvent;
        blame.index = index;
      }
      break;
    }
    return blame;
  }

  /// The step to which the other outcome of the test would have led, if the hang waits for it, or for its
  /// like in another instance.
  const Step* wanted_step_behind(std::size_t index) const {
    const Step& test = step_at(index);
    for (const Step& twin : system_.steps) {
      if (twin.process != test.process || twin.span != test.span || twin.kind != Step::Kind::Branch ||
          twin.branch_outcome == test.branch_outcome)
        continue;
      const VariableId position = system_.processes[*test.process].position;
      State after = states_[index];
      for (const Effect& effect : twin.effects) {
        if (effect.target == position)
          after[position] = try_evaluate(system_.expressions, effect.expr, after).value();
      }
      const auto is_wanted = [&](const Step& step) {
        return step.process == test.process && step.role == StepRole::Written &&
               is_true(system_.expressions, step.guard.front().condition, after) &&
               std::ranges::count(waits_, locate(step.span), &Wait::location) > 0;
      };
      const auto wanted = std::ranges::find_if(system_.steps, is_wanted);
      if (wanted != system_.steps.end()) return &*wanted;
    }
    return nullptr;
  }

  std::optional<Blame> wrong_test() const {
    std::set<ProcessId> seen;
    for (std::size_t index = path_.steps.size(); index-- > 0;) {
      const Step& step = step_at(index);
      if (step.kind != Step::Kind::Branch || !finding_.trace[index].is_design ||
          !seen.insert(*step.process).second)
        continue;
      if (const Step* skipped = wanted_step_behind(index)) {
        Blame blame = blame_step(Blame::Kind::WrongTest, index, step.description);
        blame.skipped = skipped->path.own_name();
        return blame;
      }
    }
    return {};
  }

  /// The name of a cached value that the step reads, and that is out of date.
  std::string stale_value_at(std::size_t index) const {
    const std::vector<VariableId> read = reads_of(system_, step_at(index));
    for (const Step& sync : system_.steps) {
      if (sync.role != StepRole::Sync) continue;
      for (const Effect& copy : sync.effects) {
        if (!copy.target || !std::ranges::binary_search(read, *copy.target)) continue;
        const Value cached = states_[index][*copy.target];
        const std::optional<Binding> shown = visible_value(system_, *copy.target, cached);
        if (shown && try_evaluate(system_.expressions, copy.expr, states_[index]) != cached)
          return shown->name + " = " + to_text(shown->value);
      }
    }
    return "";
  }

  /// Where all was lost from the start, the last move of what is stuck stands for the turning point.
  std::optional<std::size_t> last_telling_step() const {
    if (turn_ || waits_.empty()) return turn_;
    for (std::size_t index = path_.steps.size(); index-- > 0;) {
      if (finding_.trace[index].component == waits_.back()->component) return index;
    }
    return std::nullopt;
  }

  /// That step, and those that led to it, the nearest first.
  std::vector<std::size_t> causes_of_turn() const {
    const std::optional<std::size_t> last = last_telling_step();
    if (!last) return {};
    std::set<std::size_t, std::greater<>> causes = {*last};
    for (const std::size_t index : causes) {
      for (const std::size_t distance : finding_.trace[index].causes) causes.insert(index - distance);
    }
    return {causes.begin(), causes.end()};
  }

  std::optional<Blame> stale_read() const {
    for (const std::size_t index : causes_of_turn()) {
      if (!finding_.trace[index].is_design || step_at(index).role == StepRole::Sync) continue;
      if (std::string value = stale_value_at(index); !value.empty())
        return blame_step(Blame::Kind::StaleRead, index, std::move(value));
    }
    return {};
  }

  std::optional<Blame> fatal_decision() const {
    if (!turn_ || !is_decision(*turn_)) return {};
    return blame_step(Blame::Kind::Decision, *turn_);
  }

  std::optional<Blame> endless_wait() const {
    for (const Wait* wait : waits_ | std::views::reverse) {
      if (wait->kind == Wait::Kind::Order || !wait->is_design) continue;
      const bool is_refused = !wait->refusal.empty();
      return Blame{is_refused ? Blame::Kind::RefusedWrite : Blame::Kind::Wait, wait->actor, wait->wanted,
                   std::nullopt, wait->location};
    }
    return {};
  }

  /// Or else the line that declares the component which set the platform going.
  std::optional<Blame> earlier_decision() const {
    const std::vector<std::size_t> causes = causes_of_turn();
    for (const std::size_t index : causes) {
      if (is_decision(index)) return blame_step(Blame::Kind::Decision, index);
    }
    for (const std::size_t index : causes) {
      const Instance& instance = system_.instances[step_at(index).instance];
      const QualifiedName& last = system_.instances[step_at(causes.front()).instance].path;
      if (instance.path.empty() || instance.path.root() == last.root() || !step_at(index).process ||
          system_.sources->is_built_in(instance.span.file))
        continue;
      Blame blame = blame_step(Blame::Kind::Decision, index);
      blame.location = locate(instance.span);
      return blame;
    }
    return {};
  }

  const System& system_;
  const Path& path_;
  const Explanation& finding_;
  std::vector<State> states_;
  std::vector<const Wait*> waits_;
  std::optional<std::size_t> turn_;  ///< The step after which the property is lost.
};

}  // namespace

std::optional<Blame> find_blame(const System& system, const Path& path, const Explanation& finding) {
  return BlameFinder(system, path, finding).run();
}

}  // namespace unwedge
