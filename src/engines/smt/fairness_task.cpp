#include <algorithm>

#include "base/phrases.h"
#include "engines/smt/certificate.h"
#include "engines/smt/lasso.h"
#include "engines/smt/task.h"
#include "system/replay.h"

namespace unwedge::smt {
namespace {

class FairnessTask : public Task {
 public:
  FairnessTask(ProofContext& shared, PropertyResult& outcome, PropertyId id)
      : Task(shared, outcome),
        system_(shared.system),
        id_(id),
        property_(system_.properties[id]),
        actors_(actors_of(system_)),
        lasso_(lasso_for(system_, property_)),
        encoding_(shared.effort.session(), lasso_.system, "loop.step"),
        loops_(shared.encoding, shared.facts, shared.effort, EndCandidates::Of::BadLoops, &property_) {}

  void certify(Certificate& certificate) const override {
    if (proof_) certificate.add("No fair loop misses " + property_.name, *question_, *proof_, &loops_);
  }

 private:
  Question pose() override {
    loops_.find_measures();
    const z3::expr stays_in_loop = z3::implies(encoding_.holds(lasso_.is_looping), loops_.keeps_measures());
    return {encoding_,
            shared_.facts,
            encoding_.initial_values(),
            encoding_.enabled && stays_in_loop,
            {encoding_.holds(lasso_.is_closed)}};
  }

  bool starves(const std::vector<StepId>& loop, const std::vector<State>& states) {
    const auto is_met = [&](const State& state) {
      return is_true(system_.expressions, property_.condition, state);
    };
    if (loop.empty() || states.front() != states.back()) return false;
    if (property_.kind == Property::Kind::Recurring && std::ranges::any_of(states, is_met)) return false;
    const auto is_served = [&](const std::vector<StepId>& actor) {
      const auto is_disabled = [&](const State& state) {
        return std::ranges::none_of(actor, [&](StepId id) {
          return try_step(system_, id, state) &&
                 (is_prompt(system_.steps[id]) || !shared_.is_surely_busy(state));
        });
      };
      return std::ranges::find_first_of(loop, actor) != loop.end() ||
             std::ranges::any_of(states, is_disabled);
    };
    return std::ranges::all_of(actors_, is_served) && shared_.timeouts_can_fire(loop, states);
  }

  void examine(Path found) override {
    Path whole;
    for (const VariableId id : system_.variables.ids()) whole.start.add(found.start[id]);
    std::ptrdiff_t loop_begins = 0;
    for (const StepId step : found.steps) {
      if (step == lasso_.save) loop_begins = std::ssize(whole.steps);
      if (step < lasso_.save) whole.steps.push_back(step);
    }
    if (!is_real(whole)) return;
    Path path{whole.start, {whole.steps.begin(), whole.steps.begin() + loop_begins}};
    Path loop{replay(system_, path).back(), {whole.steps.begin() + loop_begins, whole.steps.end()}};
    if (!starves(loop.steps, replay(system_, loop))) {
      return decide(ProofOutcome::Status::Open,
                    "it holds in every end, but it may take a timeout to break a loop that misses it");
    }
    shared_.shorten_while(path, [&](const State& state) { return state == loop.start; });
    shorten(system_, loop, std::bind_front(&FairnessTask::starves, this), shared_.effort);
    outcome_.proof.lemmas.clear();
    const std::string method = "by a fair loop of " + counted(loop.steps.size(), "step");
    refute({.verdict = Verdict::Starvation, .property = id_, .path = std::move(path), .loop = loop.steps},
           method);
  }

  void conclude() override {
    decide(ProofOutcome::Status::Proved, "by induction, in every end and in every fair loop");
  }

  void note_progress(std::size_t /*cleared*/) override {
    outcome_.proof.depth = 0;
    outcome_.proof.method = "it holds in every end, but may take luck";
  }

  const System& system_;
  PropertyId id_;
  const Property& property_;
  std::vector<std::vector<StepId>> actors_;
  Lasso lasso_;
  Encoding encoding_;
  EndCandidates loops_;
};

}  // namespace

std::unique_ptr<Task> fairness_task(ProofContext& shared, PropertyResult& outcome, PropertyId property) {
  return std::make_unique<FairnessTask>(shared, outcome, property);
}

}  // namespace unwedge::smt
