#pragma once

// A second timed checker, which shares only the interpreter with the first. It lets time pass one nanosecond
// at a time and lists every moment, so it suits only specs whose delays are a few nanoseconds.

#include <map>
#include <set>
#include <vector>

#include "system/interpreter.h"

namespace unwedge::testing {

class TickReference {
 public:
  struct TooLarge {};

  /// No step or property of the system may be invalid.
  explicit TickReference(const System& system);

  Verdict verdict = Verdict::Ok;
  std::set<State> states;
  /// The states of each end that has the verdict.
  std::vector<std::set<State>> bad_ends;

 private:
  struct Moment {
    State state;
    std::map<StepId, std::int64_t> clocks;

    friend auto operator<=>(const Moment&, const Moment&) = default;
  };
  struct Vertex {
    const Moment* moment = nullptr;
    std::vector<std::size_t> next;  ///< By own steps, and by time.
    std::vector<std::size_t> previous;
    bool can_wait = false;
  };

  std::size_t number(Moment moment);
  Moment arrive(State state, const std::map<StepId, std::int64_t>& clocks) const;
  void expand(std::size_t index);
  std::vector<std::size_t> spread(std::size_t from, std::vector<std::size_t> Vertex::* edges,
                                  std::vector<bool>& marked) const;
  void judge_ends();
  void judge_end(const std::vector<std::size_t>& end);

  const System& system_;
  std::map<Moment, std::size_t> numbers_;
  std::vector<Vertex> vertices_;
};

}  // namespace unwedge::testing
