#pragma once

// Methods take turns, and a proof that will not come must be given up. Both go by Z3's count of its own work
// and never by the clock, so the result does not depend on the machine's speed.

#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

#include "engines/smt/session.h"
#include "engines/smt/terms.h"

namespace unwedge::smt {

/// A turn is over. Whatever was interrupted may be called again.
class OutOfEffort : public std::exception {};

class Effort {
 public:
  explicit Effort(Session& session) : session_(session) {}

  Session& session() { return session_; }
  std::uint64_t spent() const { return spent_; }
  /// Begins a turn. A query that starts within it may take as much again.
  void allow(std::uint64_t amount);
  /// For work outside Z3. Throws LimitReached, but does not end a turn.
  void spend(std::uint64_t amount);
  bool satisfiable(z3::solver& solver, const z3::expr_vector& assumptions);

 private:
  Session& session_;
  std::uint64_t spent_ = 0;
  std::uint64_t until_ = 0;
  std::uint64_t counted_by_z3_ = 0;
};

/// An incremental solver whose queries are paid for.
class Solver {
 public:
  /// Z3's SAT solver is the stronger, and its general one has less to do around each query.
  enum class For { FewHardQueries, ManyEasyQueries };

  Solver(Effort& effort, For use);

  void add(const z3::expr& formula) { solver_.add(formula); }
  z3::expr fresh();
  /// A fresh constant that equals the formula. Assumptions should be constants or their negations.
  z3::expr name(const z3::expr& formula);
  /// Throws OutOfEffort.
  bool satisfiable(const Formulas& assumptions);
  /// A model that also has this formula, which is then forgotten. Throws OutOfEffort.
  std::optional<z3::model> model_with(const z3::expr& formula);
  z3::model model() const { return solver_.get_model(); }
  /// After a query that was not satisfiable: for each of these assumptions, whether that needed it.
  std::vector<bool> needed(const Formulas& assumptions) const;

 private:
  Effort& effort_;
  z3::solver solver_;
};

}  // namespace unwedge::smt
