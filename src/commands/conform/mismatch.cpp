#include "commands/conform/mismatch.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/phrases.h"
#include "explain/narrate.h"
#include "system/describe.h"

namespace unwedge::conform {
namespace {

class MismatchWriter {
 public:
  MismatchWriter(Moves& moves, const Timeline& timeline, const Follower& follower)
      : moves_(moves),
        system_(moves.system()),
        follower_(follower),
        before_(follower.last().begin()->first),
        event_(timeline.next(before_.progress, timeline.ready(before_.progress).front())) {
    for (const VisitId id : follower.last().begin()->second) places_.push_back(follower.visit(id).place);
  }

  LogMismatch write() {
    told_.event = retell(system_, event_, before_.picture);
    list_allowed();
    if (event_.seen == nullptr) {
      explain_silence();
    } else if (event_.seen->is_answer()) {
      explain_answer();
    } else {
      explain_write();
    }
    return std::move(told_);
  }

 private:
  std::string text_of(ExprId condition) const {
    return describe_condition(system_, system_.expressions, condition);
  }

  void list_allowed() {
    for (const PlaceId place : places_) {
      for (const Move& move : moves_.from(place)) {
        if (move.is_silent || system_.steps[move.step].kind == Step::Kind::Remedy) continue;
        allowed_.try_emplace(move.step, place, &move);
      }
    }
    for (const auto& [step, example] : allowed_) {
      told_.allowed.push_back({refer_to(system_, step), differences(system_, moves_.picture(example.first),
                                                                    moves_.picture(example.second->to))});
    }
  }

  void explain_silence() {
    std::vector<std::string> due;
    for (const auto& [step, example] : allowed_) {
      if (follower_.is_due(*example.second, event_.silence)) due.push_back(system_.steps[step].name);
    }
    if (!due.empty()) told_.reasons.push_back(fmt::format("By then the spec takes {}.", listed(due, 6)));
    explain_debts();
  }

  void explain_debts() {
    const auto owes = [&](PlaceId place) { return moves_.picture(place) != before_.picture; };
    if (!std::ranges::all_of(places_, owes)) return;
    told_.reasons.push_back(
        fmt::format("An earlier step also brings about {}, which no write has shown.",
                    listed(differences(system_, before_.picture, moves_.picture(places_.front())))));
  }

  void explain_answer() {
    for (const std::size_t index : event_.seen->answers) {
      const AuditedAnswer& answer = moves_.view().answers[index];
      const Location where = system_.sources->locate(answer.request.span);
      told_.reasons.push_back(fmt::format(
          "By {}:{}, this answer means {}, and that is not so there.", where.file, where.line,
          answer.refused ? fmt::format("that a `needs` holds back {}", system_.steps[*answer.refused].name)
                         : "that " + text_of(answer.condition)));
    }
  }

  /// Whether the step would bring about some of the write, if its condition let it run in that state.
  bool would_help(StepId step, PlaceId place, const Picture& after) {
    if (after == before_.picture) return moves_.always_writes(step) && follower_.may_send(step, *event_.seen);
    try {
      const Picture& result =
          moves_.picture(moves_.add(successor(system_, system_.steps[step], moves_.state(place))));
      return std::ranges::any_of(moves_.view().fields.ids(), [&](FieldId field) {
        return after[field] != before_.picture[field] && result[field] == after[field] &&
               moves_.picture(place)[field] != after[field];
      });
    } catch (const EvaluationError&) {
      return false;
    }
  }

  /// How many of the step's conditions hold, from the first on.
  std::size_t conditions_met(const Step& step, PlaceId place) const {
    const auto is_false = [&](const Conjunct& part) {
      return !holds(system_, part.condition, moves_.state(place));
    };
    return std::ranges::find_if(step.guard, is_false) - step.guard.begin();
  }

  void explain_write() {
    const Picture after = picture_after(moves_.view(), before_.picture, *event_.seen);
    std::vector<std::string> declared;
    std::vector<std::string> undeclared;
    std::vector<std::string> other_writers;
    for (const StepId id : system_.steps.ids()) {
      const Step& step = system_.steps[id];
      const PlaceId nearest =
          std::ranges::max(places_, {}, [&](PlaceId place) { return conditions_met(step, place); });
      if (step.kind == Step::Kind::Remedy || !would_help(id, nearest, after)) continue;
      const std::size_t met = conditions_met(step, nearest);
      if (follower_.may_send(id, *event_.seen)) {
        (moves_.writes_of(id).empty() ? undeclared : declared)
            .push_back(step.name + " " + obstacle(step, met));
      } else if (met == step.guard.size()) {
        other_writers.push_back(step.name);
      }
    }
    // Steps that are declared to send this very request are the likeliest to be meant.
    told_.reasons = declared.empty() ? undeclared : declared;
    if (!other_writers.empty()) {
      told_.reasons.push_back(fmt::format(
          "{} could make this change, but by another request or as another user.", listed(other_writers, 4)));
    }
    explain_debts();
    if (told_.reasons.empty()) told_.reasons.emplace_back("No step makes this change there.");
  }

  std::string obstacle(const Step& step, std::size_t met) const {
    if (step.kind == Step::Kind::DormantFault) return "is a fault that no `allow` wakes.";
    if (met == step.guard.size()) return "can run, but does not make the whole of this change.";
    const Conjunct& part = step.guard[met];
    if (part.origin == Conjunct::Origin::Position) return "is not reached by its process.";
    if (part.origin == Conjunct::Origin::Budget) return "has used up its `allow`.";
    const Location where = system_.sources->locate(part.span);
    if (system_.expressions.constant_value(part.condition))
      return fmt::format("never runs: its condition at {}:{} is always false.", where.file, where.line);
    return fmt::format("waits for {} ({}:{}).", text_of(part.condition), where.file, where.line);
  }

  Moves& moves_;
  const System& system_;
  const Follower& follower_;
  const Moment& before_;
  const Event& event_;
  std::vector<PlaceId> places_;
  std::map<StepId, std::pair<PlaceId, const Move*>> allowed_;
  LogMismatch told_;
};

}  // namespace

LogMismatch describe_mismatch(Moves& moves, const Timeline& timeline, const Follower& follower) {
  return MismatchWriter(moves, timeline, follower).write();
}

}  // namespace unwedge::conform
