#pragma once

// Which values the nearby levels have in those states of a set where some condition holds. Every node gets a
// summary of the values just above it and just below it, once. A condition then only visits the levels that
// it spans, where filtering the set would rebuild all above them.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/budget.h"
#include "engines/symbolic/diagrams/node_table.h"
#include "engines/symbolic/diagrams/relations.h"
#include "engines/symbolic/diagrams/sets.h"

namespace unwedge::symbolic {

class LocalValueMasks {
 public:
  /// How many levels above and below the top of a condition are reported.
  static constexpr Level kReach = 16;
  /// A bit for each value of a level. Values that are 32 apart share one.
  using Mask = std::uint32_t;

  static Mask bit_of(std::size_t value) { return Mask{1} << (value % 32); }

  /// No garbage may be collected while this lives.
  LocalValueMasks(const Sets& sets, const Set& set);

  /// Nothing if the condition holds nowhere in the set.
  std::optional<std::map<Level, Mask>> values_where(Relation condition);

 private:
  /// A level has the slot of its remainder, so a summary moves up or down by overwriting one.
  using Summary = std::array<Mask, kReach>;

  static void add(Summary& sum, const Summary& more);
  /// Of the node's own level and those below, where the condition holds. All zero if that is nowhere.
  Summary below(NodeId node, Relation condition);

  const Sets& sets_;
  std::vector<std::vector<NodeId>> nodes_;
  Charge charge_;
  std::unordered_map<NodeId, std::pair<Summary, Summary>> above_and_below_;
  std::unordered_map<std::uint64_t, Summary> filtered_;
};

}  // namespace unwedge::symbolic
