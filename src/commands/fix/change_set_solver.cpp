#include "commands/fix/change_set_solver.h"

#include <algorithm>

#include "engines/smt/session.h"

namespace unwedge::fix {

struct ChangeSetSolver::Solver {
  explicit Solver(Budget& budget)
      : session(budget), solver(session.solver("QF_FD")), chosen(session.context()) {}

  z3::expr has(ChangeId id) const { return chosen[static_cast<int>(id.index)]; }

  /// What to assume for the cost to be at most `bound`.
  z3::expr within(int bound) {
    const z3::expr name = session.context().bool_const(("within" + std::to_string(bound)).c_str());
    if (bounds.insert(bound).second) solver.add(z3::implies(name, z3::pble(chosen, costs.data(), bound)));
    return name;
  }

  bool has_answer_within(int bound) {
    z3::expr_vector assumptions(session.context());
    assumptions.push_back(within(bound));
    const z3::check_result result = session.check(solver, assumptions);
    if (result == z3::unknown)
      throw InternalError("Z3 could not choose among changes: " + solver.reason_unknown());
    return result == z3::sat;
  }

  smt::Session session;
  z3::solver solver;
  z3::expr_vector chosen;
  std::vector<int> costs;
  std::set<int> bounds;
  int least_cost = 0;
  int most_cost = 0;
};

ChangeSetSolver::ChangeSetSolver(Budget& budget, const Table<ChangeId, int>& costs, unsigned most_changes)
    : solver_(std::make_unique<Solver>(budget)) {
  if (costs.empty()) return;
  for (const ChangeId id : costs.ids())
    solver_->chosen.push_back(
        solver_->session.context().bool_const(("change" + std::to_string(id.index)).c_str()));
  solver_->costs.assign(costs.begin(), costs.end());
  solver_->least_cost = std::ranges::min(costs);
  solver_->most_cost = std::ranges::max(costs) * static_cast<int>(most_changes);
  solver_->solver.add(z3::atmost(solver_->chosen, most_changes));
  solver_->solver.add(z3::mk_or(solver_->chosen));
}

ChangeSetSolver::~ChangeSetSolver() = default;

void ChangeSetSolver::require(const Clause& clause) {
  z3::expr_vector literals(solver_->session.context());
  for (const ChangeId id : clause.unless_without) literals.push_back(!solver_->has(id));
  for (const ChangeId id : clause.unless_with) literals.push_back(solver_->has(id));
  solver_->solver.add(z3::mk_or(literals));
}

void ChangeSetSolver::forbid_mix(const std::vector<ChangeSet>& groups) {
  z3::expr_vector ways_out(solver_->session.context());
  std::set<ChangeId> inside;
  for (const ChangeSet& group : groups) {
    z3::expr_vector members(solver_->session.context());
    for (const ChangeId id : group) members.push_back(solver_->has(id));
    ways_out.push_back(!z3::mk_or(members));
    inside.insert(group.begin(), group.end());
  }
  for (std::size_t index = 0; index < solver_->costs.size(); ++index) {
    if (!inside.contains(ChangeId(index))) ways_out.push_back(solver_->has(ChangeId(index)));
  }
  solver_->solver.add(z3::mk_or(ways_out));
}

std::optional<ChangeSet> ChangeSetSolver::cheapest(int most_cost) {
  if (solver_->costs.empty()) return std::nullopt;
  most_cost = std::min(most_cost, solver_->most_cost);
  while (solver_->least_cost <= most_cost && !solver_->has_answer_within(solver_->least_cost)) {
    ++solver_->least_cost;
    if (!solver_->has_answer_within(most_cost)) solver_->least_cost = most_cost + 1;
  }
  if (solver_->least_cost > most_cost) return std::nullopt;
  const z3::model model = solver_->solver.get_model();
  ChangeSet set;
  for (std::size_t index = 0; index < solver_->costs.size(); ++index) {
    if (model.eval(solver_->has(ChangeId(index)), true).is_true()) set.emplace_back(index);
  }
  return set;
}

}  // namespace unwedge::fix
