#pragma once

// A second checker, which shares only the interpreter with the explorer. It follows the manual's
// definitions word for word, however slow that is.

#include <map>
#include <optional>
#include <vector>

#include "system/finding.h"

namespace unwedge::testing {

class Reference {
 public:
  /// Thrown for a system with more states than it can handle quickly.
  struct TooLarge {};

  /// With `keep_going`, a violation does not end the search.
  explicit Reference(const System& system, const std::vector<State>& starts = {}, bool keep_going = false);

  Verdict verdict = Verdict::Ok;
  std::optional<PropertyId> property;
  std::vector<StepId> trace;
  std::size_t states = 0;

  /// The states that the system's own steps reach from this one, after a full search.
  std::vector<State> reach(const State& from);
  /// Whether the state lies in an end in which every goal and recurring condition holds.
  bool in_good_end(const State& state);
  std::vector<State> states_in_bad_ends();

  /// Whether the state lies in an end of the system without timeouts.
  static bool is_quiet(const System& system, const State& state);

 private:
  struct Unsearched {};
  Reference(const System& system, Unsearched /*tag*/);

  using Set = std::vector<bool>;

  struct Node {
    State state;
    bool expanded = false;
    bool fails = false;
    std::vector<std::pair<StepId, std::size_t>> edges;
    std::optional<std::pair<std::size_t, StepId>> parent;
    bool found = false;
  };

  std::size_t number(const State& state);
  void take_steps(std::size_t node, bool timeouts);
  /// With `loop_within`, it keeps to those states and to the steps that a fair loop may have.
  Set closure(std::size_t from, bool with_timeouts, const Set* loop_within = nullptr);
  bool is_quiet(std::size_t node);
  bool search(const std::vector<State>& starts, bool keep_going);
  bool is_true(PropertyId id, std::size_t node) const;
  std::pair<Verdict, PropertyId> judge_end(std::size_t node);
  bool starves(PropertyId id, std::size_t node, const std::vector<Set>& reach);
  void judge_fairness();
  void report(Verdict found, std::optional<PropertyId> id, std::size_t node);

  const System& system_;
  std::map<State, std::size_t> numbers_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> order_;
  std::vector<Set> reach_;
};

}  // namespace unwedge::testing
