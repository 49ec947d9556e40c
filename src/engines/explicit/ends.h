#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "engines/explicit/state_graph.h"
#include "engines/explicit/state_store.h"
#include "system/end_verdict.h"
#include "system/system.h"

namespace unwedge {

/// An end, judged against the goals and `recurring` properties.
struct End {
  std::uint32_t first_member = 0;
  std::uint32_t size = 0;
  std::uint32_t distance = 0;     ///< Where ids do not tell it, about how far the end is from a start.
  Verdict verdict = Verdict::Ok;  ///< Or Deadlock, or Livelock.
  PropertyId property;            ///< The first with that verdict, unless it is Ok.
};

/// The ends among the expanded states.
class Ends {
 public:
  explicit Ends(StateGraph& graph);

  /// Deadlocks, then livelocks, then good ends; the nearest first among each.
  std::span<const End> all() const { return ends_; }
  /// In order of id, so the nearest comes first.
  std::span<const StateId> members(const End& end) const {
    return std::span(members_).subspan(end.first_member, end.size);
  }
  bool has_good() const { return !ends_.empty() && ends_.back().verdict == Verdict::Ok; }
  bool is_good(StateId state) const { return is_good_[state.index]; }

 private:
  std::pmr::vector<End> ends_;
  std::pmr::vector<StateId> members_;
  std::vector<bool> is_good_;
};

}  // namespace unwedge
