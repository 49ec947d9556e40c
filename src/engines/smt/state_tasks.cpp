// What one state decides: an invariant, a `reachable` property, and whether anything is invalid.

#include "base/phrases.h"
#include "engines/smt/certificate.h"
#include "engines/smt/task.h"
#include "system/replay.h"

namespace unwedge::smt {
namespace {

class StateTask : public Task {
 public:
  StateTask(ProofContext& shared, PropertyResult& outcome, PropertyId id)
      : Task(shared, outcome), id_(id), property_(shared.system.properties[id]) {
    sought_ =
        is_invariant() ? shared.encoding.expressions.negation(property_.condition) : property_.condition;
  }

  void certify(Certificate& certificate) const override {
    if (proof_)
      certificate.add(property_.name + (is_invariant() ? " holds" : " is unreachable"), *question_, *proof_);
  }

 private:
  bool is_invariant() const { return property_.kind == Property::Kind::Invariant; }

  Question pose() override {
    Encoding& encoding = shared_.encoding;
    return {encoding, shared_.facts, encoding.initial_values(), encoding.enabled, {encoding.holds(sought_)}};
  }

  void examine(Path path) override {
    if (!is_real(path)) return;
    const auto is_sought = [&](const State& state) {
      return is_true(shared_.encoding.expressions, sought_, state);
    };
    shared_.shorten_while(path, is_sought);
    const std::string method = "by a trace of " + counted(path.steps.size(), "step");
    if (is_invariant()) return refute({Verdict::Violation, id_, std::move(path)}, method);
    if (!is_sought(replay(shared_.system, path).back()))
      throw InternalError("the interpreter rejects the way to " + property_.name);
    outcome_.witness = std::move(path);
    decide(ProofOutcome::Status::Proved, method);
  }

  void conclude() override {
    list_lemmas(shared_.encoding, *proof_);
    if (is_invariant()) return decide(ProofOutcome::Status::Proved, by_induction());
    refute({Verdict::Unreachable, id_}, by_induction());
  }

  void note_progress(std::size_t cleared) override {
    Task::note_progress(cleared);
    if (is_invariant() || cleared == 0) return;
    outcome_.proof.method = "not reached within " + counted(outcome_.proof.depth, "step");
  }

  PropertyId id_;
  const Property& property_;
  ExprId sought_;
};

class ValidityTask : public Task {
 public:
  ValidityTask(ProofContext& shared, PropertyResult& outcome, bool of_timeouts)
      : Task(shared, outcome), of_timeouts_(of_timeouts), fails_(shared.encoding.context) {
    const Encoding& encoding = shared.encoding;
    Formulas ways;
    for (const auto& [id, move] : encoding.moves) {
      if (is_covered(id)) ways.push_back(move.fails);
    }
    ExpressionEncoder reader(encoding.context, encoding.expressions, encoding.now);
    for (const Property& property : shared.system.properties) {
      if (!of_timeouts) ways.push_back(reader.fails(property.condition));
    }
    fails_ = disjunction(encoding.context, ways);
    if (fails_.is_false()) decide(ProofOutcome::Status::Proved, "by the ranges alone");
  }

  void certify(Certificate& certificate) const override {
    if (proof_)
      certificate.add(of_timeouts_ ? "No timeout is invalid" : "Nothing is invalid", *question_, *proof_);
  }

 private:
  bool is_covered(StepId id) const {
    const Step& step = shared_.system.steps[id];
    return step.is_explored() && (step.kind == Step::Kind::Timeout) == of_timeouts_;
  }

  std::optional<Finding> failure_in(const State& state) const {
    const System& system = shared_.system;
    Finding finding{Verdict::Invalid};
    try {
      for (const PropertyId id : system.properties.ids()) {
        finding.property = id;
        if (!of_timeouts_) holds(system, system.properties[id].condition, state);
      }
      finding.property.reset();
      for (const StepId id : system.steps.ids()) {
        finding.failing_step = id;
        if (is_covered(id) && guard_holds(system, system.steps[id], state))
          successor(system, system.steps[id], state);
      }
      return std::nullopt;
    } catch (const EvaluationError&) {
      return finding;
    }
  }

  Question pose() override {
    Encoding& encoding = shared_.encoding;
    return {encoding, shared_.facts, encoding.initial_values(), encoding.enabled, {fails_}};
  }

  void update(Formulas& target) override {
    if (of_timeouts_) require_quiet(target);
  }

  void examine(Path path) override {
    if (!is_real(path, of_timeouts_)) return;
    shared_.shorten_while(path, [&](const State& state) {
      return failure_in(state) && (!of_timeouts_ || shared_.is_surely_quiet(state));
    });
    std::optional<Finding> finding = failure_in(replay(shared_.system, path).back());
    if (!finding) throw InternalError("Z3 and the interpreter disagree about what is invalid");
    finding->path = std::move(path);
    refute(std::move(*finding), "by a trace");
  }

  void conclude() override { decide(ProofOutcome::Status::Proved, by_induction()); }

  bool of_timeouts_;
  z3::expr fails_;
};

}  // namespace

std::unique_ptr<Task> state_task(ProofContext& shared, PropertyResult& outcome, PropertyId property) {
  return std::make_unique<StateTask>(shared, outcome, property);
}

std::unique_ptr<Task> validity_task(ProofContext& shared, PropertyResult& outcome, bool of_timeouts) {
  return std::make_unique<ValidityTask>(shared, outcome, of_timeouts);
}

}  // namespace unwedge::smt
