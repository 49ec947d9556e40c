#include "engines/symbolic/verdict.h"

#include <algorithm>

#include "engines/symbolic/diagrams/count.h"
#include "engines/symbolic/ends.h"
#include "engines/symbolic/fairness.h"
#include "engines/symbolic/reachability.h"
#include "engines/tuning.h"
#include "system/end_verdict.h"
#include "system/replay.h"

namespace unwedge::symbolic {
namespace {

class Decision {
 public:
  Decision(Encoding& encoding, const Query& query, Outcome& outcome)
      : encoding_(encoding),
        system_(encoding.system),
        query_(query),
        outcome_(outcome),
        coverage_(outcome.coverage),
        starts_(encoding.starts(query.starts)),
        reachable_(encoding, starts_) {
    coverage_ = {.fired = Table<StepId, bool>(system_.steps.size()),
                 .truths = Table<PropertyId, Coverage::Truths>(system_.properties.size())};
    outcome_.findings.clear();
  }

  void find_good_end() {
    add_stage();
    const Set& settling = reachable_.settling(0);
    Set bad;
    for (const Property& property : system_.properties) {
      if (property.kind == Property::Kind::Goal) bad = bad | (settling - where(settling, property, true));
      if (property.kind == Property::Kind::Recurring)
        bad = bad | cut_off(settling, where(settling, property, true));
    }
    const Set good = cut_off(settling, bad);
    if (!good.empty() && query_.with_trace)
      outcome_.to_good_end = path_to(ends_within(encoding_, own_steps(), good));
    outcome_.can_end_well = !good.empty();
    coverage_.is_exhaustive = true;
  }

  void find_fair_loop() {
    while (!starvation_ && add_stage()) starvation_ = find_starvation(reachable_.stages().size() - 1);
    if (starvation_) outcome_.findings = {*starvation_};
    outcome_.verdict = starvation_ ? Verdict::Starvation : Verdict::Ok;
  }

  void find_verdict(const std::function<bool()>& may_stop_at_hang) {
    const bool lists_all = query_.aim == Query::Aim::EveryFinding;
    while (!coverage_.is_exhaustive) {
      if (!add_stage()) {
        coverage_.is_exhaustive = true;
      } else if (!invalid_.empty() || (!broken_.empty() && !lists_all)) {
        return conclude_with_alarm();
      } else {
        judge_stage();
        if (!lists_all && !deadlocked_.empty() && may_stop_at_hang()) break;
      }
    }
    list_findings();
    outcome_.verdict = outcome_.findings.empty() ? Verdict::Ok : outcome_.findings.front().verdict;
    if (outcome_.verdict == Verdict::Ok && query_.examines_pass) examine_pass();
  }

 private:
  Transitions& own_steps() { return reachable_.own_steps(); }
  Set where(const Set& set, const Property& property, bool value) {
    return encoding_.where(set, encoding_.has_value(property.condition, value ? 1 : 0));
  }
  /// The states of a closed set that cannot reach `target`.
  Set cut_off(const Set& closed, const Set& target) { return closed - own_steps().backward(target, closed); }
  /// The target may be without fault counts.
  Path path_to(const Set& target) { return reachable_.path_to(encoding_.with_any_fault_counts(target)); }

  bool add_stage() {
    if (!reachable_.add_stage()) return false;
    const std::string count = count_states(encoding_.sets, reachable_.states());
    if (clipped_count(count) > encoding_.work.budget().limits().max_states &&
        encoding_.work.budget().limits().max_states != Limits::kMostStates)
      throw LimitReached(Limit::States);
    coverage_.states = count;
    const Set& states = reachable_.stages().back().states;
    note_steps(states, encoding_.prompt_steps);
    note_steps(states, encoding_.faults);
    note_steps(states & reachable_.quiet(), encoding_.timeouts);
    note_properties(states);
    return true;
  }

  void note_steps(const Set& states, std::span<const StepId> steps) {
    std::vector<Function> conditions;
    for (const StepId step : steps) {
      const Update& update = encoding_.updates[step];
      conditions.insert(conditions.end(),
                        {coverage_.fired[step] ? Functions::kFalse : update.enabled, update.fails});
    }
    const std::vector<bool> hold = encoding_.hold_somewhere(states, conditions);
    for (std::size_t at = 0; at < steps.size(); ++at) {
      if (hold[2 * at]) coverage_.fired[steps[at]] = true;
      if (hold[2 * at + 1]) invalid_ = invalid_ | encoding_.where(states, conditions[2 * at + 1]);
    }
  }

  void note_properties(const Set& states) {
    std::vector<Function> conditions;
    for (const Property& property : system_.properties) {
      for (const Value value : {Value{1}, Value{0}, Functions::kFailure})
        conditions.push_back(encoding_.has_value(property.condition, value));
    }
    const std::vector<bool> hold = encoding_.hold_somewhere(states, conditions);
    for (const PropertyId id : system_.properties.ids()) {
      const std::size_t first = std::size_t{3} * id.index;
      if (hold[first]) coverage_.truths[id].can_hold = true;
      if (hold[first + 1]) coverage_.truths[id].can_break = true;
      if (hold[first + 1] && system_.properties[id].kind == Property::Kind::Invariant)
        broken_ = broken_ | encoding_.where(states, conditions[first + 1]);
      if (hold[first + 2]) invalid_ = invalid_ | encoding_.where(states, conditions[first + 2]);
    }
  }

  /// A goal holds throughout every end exactly if every state can reach one from which it can never again be
  /// false. A condition recurs in every end exactly if every state can reach one in which it is true.
  void judge_stage() {
    const std::size_t stage = reachable_.stages().size() - 1;
    for (const Property& property : system_.properties) {
      if (property.kind != Property::Kind::Goal && property.kind != Property::Kind::Recurring) continue;
      const Set& settling = reachable_.settling(stage);
      const Set met = where(settling, property, true);
      deadlocked_ = deadlocked_ | cut_off(settling, met);
      if (property.kind == Property::Kind::Goal)
        hung_ = hung_ | cut_off(settling, cut_off(settling, settling - met));
    }
    hung_ = hung_ | deadlocked_;
    if (hung_.empty() && system_.weak_fairness && !starvation_) starvation_ = find_starvation(stage);
    coverage_.states_checked = clipped_count(coverage_.states);
    if (hung_.empty() && broken_.empty() && !starvation_ && unreached().empty())
      coverage_.passes_with_faults = stage;
    // So that a limit in a later stage still leaves a finding.
    if (outcome_.findings.empty() && (!hung_.empty() || starvation_)) {
      outcome_.findings = {hung_.empty() ? *starvation_ : finding_in(bad_ends(), nullptr)};
      first_finding_stage_ = stage;
    }
  }

  std::optional<Finding> find_starvation(std::size_t stage) {
    const Set states = encoding_.without_fault_counts(reachable_.stages()[stage].states);
    const auto fair = find_starving_loop(encoding_, reachable_.cycles_in(stage), states, reachable_.quiet());
    if (!fair) return std::nullopt;
    return Finding{.verdict = Verdict::Starvation,
                   .property = fair->property,
                   .path = path_to(encoding_.only(fair->loop.start)),
                   .loop = fair->loop.steps};
  }

  std::vector<Finding> unreached() const {
    std::vector<Finding> findings;
    for (const PropertyId id : system_.properties.ids()) {
      if (system_.properties[id].kind == Property::Kind::Reachable && !coverage_.truths[id].can_hold)
        findings.push_back({Verdict::Unreachable, id});
    }
    return findings;
  }

  Set bad_ends() { return ends_within(encoding_, own_steps(), deadlocked_.empty() ? hung_ : deadlocked_); }

  /// The finding of the nearest of these ends, which is also taken out of `rest` unless that is null.
  Finding finding_in(const Set& ends, Set* rest) {
    std::optional<Path> path;
    if (query_.with_trace) path = path_to(ends);
    const Set entry = encoding_.only(path ? replay(system_, *path).back() : encoding_.state_in(ends));
    const Set end = own_steps().forward(encoding_.without_fault_counts(entry));
    const std::size_t size = clipped_count(count_states(encoding_.sets, end));
    const EndVerdict worst = judge_end(system_, [&](PropertyId id) {
      const Set met = where(end, system_.properties[id], true);
      return TruthInEnd{!met.empty(), met == end};
    });
    if (rest != nullptr) *rest = *rest - end;
    return {.verdict = worst.verdict, .property = worst.property, .path = std::move(path), .end_size = size};
  }

  void list_findings() {
    std::vector<Finding> findings;
    if (query_.aim == Query::Aim::EveryFinding) {
      for (const PropertyId id : system_.properties.ids()) {
        if (system_.properties[id].kind != Property::Kind::Invariant || !coverage_.truths[id].can_break)
          continue;
        findings.push_back({Verdict::Violation, id});
        if (query_.with_trace)
          findings.back().path =
              reachable_.path_to(where(reachable_.states(), system_.properties[id], false));
      }
      if (query_.with_trace && !findings.empty()) {
        const auto length = [](const Finding& each) { return each.path->steps.size(); };
        std::iter_swap(findings.begin(), std::ranges::min_element(findings, {}, length));
      }
      Set ends = ends_within(encoding_, own_steps(), hung_);
      // Without traces there is nothing to tell them apart by.
      for (std::size_t count = 0; !ends.empty() && count < (query_.with_trace ? tuning::kMostEndsListed : 1);
           ++count)
        findings.push_back(finding_in((ends & deadlocked_).empty() ? ends : ends & deadlocked_, &ends));
      outcome_.has_more_ends = !ends.empty();
    } else if (!hung_.empty()) {
      const bool is_current = first_finding_stage_ + 1 == reachable_.stages().size();
      findings = {is_current ? outcome_.findings.front() : finding_in(bad_ends(), nullptr)};
    }
    if (findings.empty() && starvation_) findings = {*starvation_};
    if (coverage_.is_exhaustive) std::ranges::move(unreached(), std::back_inserter(findings));
    if (query_.aim != Query::Aim::EveryFinding && findings.size() > 1) findings.resize(1);
    outcome_.findings = std::move(findings);
  }

  void conclude_with_alarm() {
    encoding_.work.attempt(tuning::kWorkAfterViolation, [&] {
      while (add_stage()) {
      }
    });
    const bool keep_going = query_.aim == Query::Aim::EveryFinding;
    Path path = reachable_.path_to(keep_going ? invalid_ : invalid_ | broken_);
    const State last = replay(system_, path).back();
    Finding finding = diagnose(system_, last, encoding_.contains(reachable_.quiet(), last), keep_going);
    finding.path = std::move(path);
    outcome_.verdict = finding.verdict;
    outcome_.findings = {std::move(finding)};
  }

  void examine_pass() {
    for (const PropertyId id : system_.properties.ids()) {
      if (system_.properties[id].kind == Property::Kind::Reachable)
        outcome_.witnesses.push_back(
            {id, reachable_.path_to(where(reachable_.states(), system_.properties[id], true))});
    }
    if (system_.weak_fairness || !has_end_property(system_)) return;
    const Stopwatch stopwatch;
    for (std::size_t stage = 0; stage < reachable_.stages().size() && !outcome_.luck.loop; ++stage)
      outcome_.luck.loop = find_starvation(stage);
    outcome_.luck.is_checked = true;
    outcome_.luck.seconds = stopwatch.seconds();
  }

  Encoding& encoding_;
  const System& system_;
  const Query& query_;
  Outcome& outcome_;
  Coverage& coverage_;
  Set starts_;
  Reachability reachable_;

  Set invalid_;
  Set broken_;
  // Without fault counts. Own steps leave neither, and their ends are the deadlocks, and all bad ends.
  Set deadlocked_;
  Set hung_;
  std::optional<Finding> starvation_;
  std::size_t first_finding_stage_ = 0;
};

}  // namespace

void decide(Encoding& encoding, const Query& query, const std::function<bool()>& may_stop_at_hang,
            Outcome& outcome) {
  Decision decision(encoding, query, outcome);
  if (query.aim == Query::Aim::GoodEnd) return decision.find_good_end();
  if (query.aim == Query::Aim::FairLoop) return decision.find_fair_loop();
  decision.find_verdict(may_stop_at_hang);
}

}  // namespace unwedge::symbolic
