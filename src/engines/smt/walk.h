#pragma once

// The interpreter's view of the states near one state. Z3 says where to look, and this says what is there.

#include <functional>
#include <optional>
#include <random>
#include <vector>

#include "base/budget.h"
#include "engines/smt/effort.h"
#include "system/finding.h"
#include "system/search_tree.h"

namespace unwedge::smt {

/// One of the system's own steps that need not wait for quiet.
inline bool is_prompt(const Step& step) {
  return step.is_own() && step.kind != Step::Kind::Timeout;
}

/// Takes one of the steps that change the state, if there is any.
std::optional<StepId> take_random_step(const System& system, State& state, const StepFilter& may_take,
                                       std::mt19937_64& random);
/// How many states a search by the interpreter may hold.
std::size_t most_nearby_states(const System& system);

/// Finds ends, with timeouts firing exactly where the language says.
class EndFinder {
 public:
  /// Thrown once it holds `most_nearby_states`.
  struct TooLarge {};
  struct End {
    std::vector<StepId> way_in;
    State entry;
    std::vector<State> members;
  };

  EndFinder(const System& system, Effort& effort)
      : system_(system), effort_(effort), memory_(effort.session().budget()) {}

  /// Some end that the own steps reach. If the state lies in an end, it is that one.
  End end_from(const State& state, bool with_timeouts);
  bool is_quiet(const State& state) { return is_quiet(number(state)); }

 private:
  using Edges = std::vector<SearchTree<>::Edge>;
  struct Node {
    std::optional<Edges> prompt;
    std::optional<Edges> all;
    std::optional<bool> is_quiet;
  };

  std::size_t number(const State& state);
  void add_new_nodes();
  Edges edges(std::size_t node, bool with_timeouts);
  bool is_quiet(std::size_t node);
  std::vector<std::size_t> first_end(std::size_t start, bool with_timeouts);

  const System& system_;
  Effort& effort_;
  Charge memory_;
  SearchTree<> states_;
  std::vector<Node> nodes_;  ///< For each of the states.
};

/// Drops steps from the path, each with those that it enabled, for as long as `stands` accepts what is left.
/// That is given the steps, and the states from the start to the end.
using PathTest = std::function<bool(const std::vector<StepId>&, const std::vector<State>&)>;
void shorten(const System& system, Path& path, const PathTest& stands, Effort& effort);

}  // namespace unwedge::smt
