#include "engines/smt/effort.h"

#include <algorithm>
#include <limits>
#include <unordered_set>

#include "engines/tuning.h"

namespace unwedge::smt {
namespace {

std::uint64_t work_counted_by(const z3::solver& solver) {
  const z3::stats stats = solver.statistics();
  for (unsigned index = stats.size(); index-- > 0;) {
    if (stats.key(index) != "rlimit count") continue;
    return stats.is_uint(index) ? stats.uint_value(index)
                                : static_cast<std::uint64_t>(stats.double_value(index));
  }
  return 0;
}

z3::solver solver_for(Session& session, Solver::For use) {
  if (use == Solver::For::FewHardQueries) return session.solver("QF_FD");
  z3::solver solver(session.context(), z3::solver::simple());
  z3::params params(session.context());
  params.set("ctrl_c", false);
  params.set("relevancy", 0U);
  params.set("auto_config", false);
  solver.set(params);
  return solver;
}

}  // namespace

void Effort::allow(std::uint64_t amount) {
  until_ = spent_ + amount;
  const std::uint64_t for_a_query =
      std::clamp<std::uint64_t>(amount, tuning::kProverSecond / 4, std::numeric_limits<int>::max());
  session_.context().set("rlimit", static_cast<int>(for_a_query));
}

void Effort::spend(std::uint64_t amount) {
  spent_ += amount;
  session_.check_limits();
}

bool Effort::satisfiable(z3::solver& solver, const z3::expr_vector& assumptions) {
  if (spent_ >= until_) throw OutOfEffort();
  const z3::check_result result = session_.check(solver, assumptions);
  const std::uint64_t counted = std::max(counted_by_z3_, work_counted_by(solver));
  spent_ += tuning::kEffortAroundQuery + assumptions.size() + counted - counted_by_z3_;
  counted_by_z3_ = counted;
  if (result == z3::unknown) throw OutOfEffort();
  return result == z3::sat;
}

Solver::Solver(Effort& effort, For use) : effort_(effort), solver_(solver_for(effort.session(), use)) {}

z3::expr Solver::fresh() {
  z3::context& context = solver_.ctx();
  return {context, Z3_mk_fresh_const(context, "p", context.bool_sort())};
}

z3::expr Solver::name(const z3::expr& formula) {
  z3::expr constant = fresh();
  add(constant == formula);
  return constant;
}

bool Solver::satisfiable(const Formulas& assumptions) {
  z3::expr_vector vector(solver_.ctx());
  for (const z3::expr& assumption : assumptions) vector.push_back(assumption);
  return effort_.satisfiable(solver_, vector);
}

std::optional<z3::model> Solver::model_with(const z3::expr& formula) {
  solver_.push();
  add(formula);
  try {
    std::optional<z3::model> found;
    if (satisfiable({})) found = model();
    solver_.pop();
    return found;
  } catch (const OutOfEffort&) {
    solver_.pop();
    throw;
  }
}

std::vector<bool> Solver::needed(const Formulas& assumptions) const {
  std::unordered_set<unsigned> core;
  for (const z3::expr& assumption : solver_.unsat_core()) core.insert(assumption.id());
  std::vector<bool> is_needed;
  is_needed.reserve(assumptions.size());
  for (const z3::expr& assumption : assumptions) is_needed.push_back(core.contains(assumption.id()));
  return is_needed;
}

}  // namespace unwedge::smt
