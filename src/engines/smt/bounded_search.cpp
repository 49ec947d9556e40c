#include "engines/smt/bounded_search.h"

namespace unwedge::smt {

BoundedSearch::BoundedSearch(const Question& question, Effort& effort)
    : question_(question),
      encoding_(question.encoding),
      effort_(effort),
      solver_(effort, Solver::For::FewHardQueries) {
  add_frame();
  solver_.add(encoding_.at(frames_[0].state, encoding_.is_one_of(question.starts)));
}

void BoundedSearch::add_frame() {
  frames_.push_back({encoding_.declare("frame" + std::to_string(frames_.size())), solver_.fresh()});
  solver_.add(encoding_.at(frames_.back().state, question_.facts.invariant));
}

void BoundedSearch::sweep() {
  z3::context& context = encoding_.context;
  const System& system = encoding_.system;
  Frame& frame = frames_.back();
  Terms state = frame.state;
  const auto offer = [&](StepId id) {
    effort_.spend(1);
    ExpressionEncoder before(context, system.expressions, state);
    const StepFormula move = move_of(context, system, system.steps[id], state, before);
    z3::expr is_taken = solver_.fresh();
    solver_.add(z3::implies(is_taken, move.enabled));
    for (const auto& [variable, value] : move.changes)
      state[variable.index] = z3::ite(is_taken, value, state[variable.index]);
    frame.taken.emplace_back(id, is_taken);
    return is_taken;
  };
  // A timeout comes first and alone, so that the state which must be quiet is the frame's own.
  for (const auto& [id, move] : encoding_.moves) {
    if (system.steps[id].kind != Step::Kind::Timeout) continue;
    const z3::expr is_taken = offer(id);
    solver_.add(!(is_taken && disjunction(context, frame.timeouts)));
    frame.timeouts.push_back(is_taken);
  }
  for (const auto& [id, move] : encoding_.moves) {
    if (system.steps[id].kind != Step::Kind::Timeout) offer(id);
  }
  add_frame();
  for (std::size_t index = 0; index < state.size(); ++index)
    solver_.add(frames_.back().state[index] == state[index]);
}

void BoundedSearch::catch_up() {
  const Formulas& quiet = question_.facts.quiet;
  for (Frame& frame : frames_) {
    for (; !frame.timeouts.empty() && frame.quiet_known < quiet.size(); ++frame.quiet_known) {
      const z3::expr times_out = disjunction(encoding_.context, frame.timeouts);
      solver_.add(z3::implies(times_out, encoding_.at(frame.state, quiet[frame.quiet_known])));
    }
  }
  for (Frame& last = frames_.back(); last.target_known < question_.target.size(); ++last.target_known)
    solver_.add(z3::implies(last.is_target, encoding_.at(last.state, question_.target[last.target_known])));
}

std::optional<Path> BoundedSearch::search(std::size_t most_sweeps) {
  for (; cleared_ <= most_sweeps; ++cleared_) {
    if (frames_.size() == cleared_) sweep();
    catch_up();
    if (solver_.satisfiable({frames_.back().is_target})) return path_in(solver_.model());
    solver_.add(!frames_.back().is_target);
  }
  return std::nullopt;
}

Path BoundedSearch::path_in(const z3::model& model) const {
  Path path{encoding_.state_in(model, frames_[0].state)};
  for (const Frame& frame : frames_) {
    for (const auto& [id, is_taken] : frame.taken) {
      if (model.eval(is_taken, true).is_true()) path.steps.push_back(id);
    }
  }
  return path;
}

}  // namespace unwedge::smt
