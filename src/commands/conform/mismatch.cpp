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
  MismatchWriter(ObservedGraph& graph, const Follower& follower)
      : graph_(graph),
        system_(graph.system()),
        follower_(follower),
        before_(follower.last().begin()->first),
        event_(follower.unexplained()) {
    for (const VisitId id : follower.last().begin()->second) nodes_.push_back(follower.visit(id).node);
  }

  LogMismatch write() {
    told_.event = as_logged(system_, event_, before_.snapshot);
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
    for (const NodeId node : nodes_) {
      for (const ObservedEdge& edge : graph_.from(node)) {
        if (edge.is_silent || graph_.is_reported(edge.step) ||
            system_.steps[edge.step].kind == Step::Kind::Remedy)
          continue;
        allowed_.try_emplace(edge.step, node, &edge);
      }
    }
    for (const auto& [step, example] : allowed_) {
      told_.allowed.push_back({refer_to(system_, step), differences(system_, graph_.snapshot(example.first),
                                                                    graph_.snapshot(example.second->to))});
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
    const auto owes = [&](NodeId node) { return graph_.snapshot(node) != before_.snapshot; };
    if (!std::ranges::all_of(nodes_, owes)) return;
    told_.reasons.push_back(
        fmt::format("An earlier step also brings about {}, which no write has shown.",
                    listed(differences(system_, before_.snapshot, graph_.snapshot(nodes_.front())))));
  }

  void explain_answer() {
    std::vector<std::size_t> unmet = event_.seen->answers;
    std::erase_if(unmet, [&](std::size_t index) {
      return std::ranges::any_of(nodes_, [&](NodeId node) {
        const AuditedAnswer& answer = graph_.view().answers[index];
        return !answer.via.empty() || holds(system_, answer.condition, graph_.state(node));
      });
    });
    // If each could be so alone, it is all of them together that cannot.
    for (const std::size_t index : unmet.empty() ? event_.seen->answers : unmet) {
      const AuditedAnswer& answer = graph_.view().answers[index];
      const Location where = system_.sources->locate(answer.request.span);
      told_.reasons.push_back(fmt::format(
          "By {}:{}, this answer means {}, and that is not so there.", where.file, where.line,
          answer.refused ? fmt::format("that a `needs` holds back {}", system_.steps[*answer.refused].name)
                         : "that " + text_of(answer.condition)));
    }
  }

  /// Whether the step would bring about some of the write, if its condition let it run in that state.
  bool would_help(StepId step, NodeId node, const Snapshot& after) {
    if (after == before_.snapshot)
      return graph_.always_writes(step) && follower_.may_send(step, *event_.seen);
    try {
      const Snapshot& result =
          graph_.snapshot(graph_.add(successor(system_, system_.steps[step], graph_.state(node))));
      return std::ranges::any_of(graph_.view().fields.ids(), [&](FieldId field) {
        return after[field] != before_.snapshot[field] && result[field] == after[field] &&
               graph_.snapshot(node)[field] != after[field];
      });
    } catch (const EvaluationError&) {
      return false;
    }
  }

  /// How many of the step's conditions hold, from the first on.
  std::size_t conditions_met(const Step& step, NodeId node) const {
    const auto is_false = [&](const Conjunct& part) {
      return !holds(system_, part.condition, graph_.state(node));
    };
    return std::ranges::find_if(step.guard, is_false) - step.guard.begin();
  }

  void explain_write() {
    const Snapshot after = snapshot_after(graph_.view(), before_.snapshot, *event_.seen);
    std::vector<std::string> declared;
    std::vector<std::string> undeclared;
    std::vector<std::string> other_writers;
    for (const StepId id : system_.steps.ids()) {
      const Step& step = system_.steps[id];
      const NodeId nearest =
          std::ranges::max(nodes_, {}, [&](NodeId node) { return conditions_met(step, node); });
      if (step.kind == Step::Kind::Remedy || !would_help(id, nearest, after)) continue;
      const std::size_t met = conditions_met(step, nearest);
      if (follower_.may_send(id, *event_.seen)) {
        (graph_.writes_of(id).empty() ? undeclared : declared)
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
    if (told_.reasons.empty())
      told_.reasons.emplace_back(event_.seen->is_call() ? "No step makes this call there."
                                                        : "No step makes this change there.");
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

  ObservedGraph& graph_;
  const System& system_;
  const Follower& follower_;
  const LogPosition& before_;
  const Event& event_;
  std::vector<NodeId> nodes_;
  std::map<StepId, std::pair<NodeId, const ObservedEdge*>> allowed_;
  LogMismatch told_;
};

}  // namespace

LogMismatch describe_mismatch(ObservedGraph& graph, const Follower& follower) {
  return MismatchWriter(graph, follower).write();
}

}  // namespace unwedge::conform
