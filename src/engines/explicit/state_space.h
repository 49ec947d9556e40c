#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.h"
#include "base/progress.h"
#include "engines/explicit/batch.h"
#include "engines/explicit/compiled_system.h"
#include "engines/explicit/kernel.h"
#include "engines/explicit/state_store.h"
#include "system/finding.h"

namespace unwedge {

/// The states that a breadth-first search has found, and what it noted on the way. Ids count states in the
/// order in which a search on one thread would find them, trying steps in declaration order, so a lower
/// id is never further from the start, unless partial order adds states in waves. search.h fills this in.
struct StateSpace {
  /// The children of the states from `first_parent` on start at `first_child`. One of these for each batch
  /// stands in for a parent pointer in every state.
  struct Family {
    StateId first_parent;
    std::uint32_t parents = 0;
    StateId first_child;
  };

  struct Seen {
    StateId first_true = kNoState;
    StateId first_false = kNoState;
  };

  StateSpace(const CompiledSystem& explored, ExpansionSets marked, std::uint64_t most_states, Budget& limits);

  std::size_t size() const { return store.size(); }
  /// The starts are the states with the lowest ids.
  std::size_t starts() const { return families.empty() ? size() : families.front().first_child.index; }
  State state(StateId id) const { return model.layout().unpack(store.packed(id).data()); }
  /// kNoState if it is not stored.
  StateId find(const State& state) const { return store.find(model.image(state).data()); }

  /// The shortest path from a start. Ties go by declaration order.
  Path path_to(StateId target) const;
  /// About the length of that path, without working it out.
  std::size_t distance_to(StateId target) const;
  /// Each property's value in each of the states.
  Table<PropertyId, std::vector<bool>> evaluate(std::span<const StateId> states) const;
  /// How many states a batch may hold, if that many batches share the workspace.
  std::size_t lanes_for(std::size_t batches) const;

  StateStore store;
  const CompiledSystem& model;
  const System& system;  ///< The model's, which may be sliced.
  const Kernel& kernel;
  ExpansionSets marks;
  Budget& budget;
  /// Set aside for batches whatever the number of threads, so that a memory limit falls at the same state.
  std::size_t workspace_bytes;
  Charge workspace;

  std::size_t expanded = 0;  ///< The states below this id are checked, and their successors are stored.
  std::size_t depth = 0;     ///< Every state within this many steps of a start is stored.
  std::optional<StateId> alarm;
  std::vector<Family> families;
  // By expanded state, if the search was asked to prepare for finding ends.
  std::vector<bool> can_move;  ///< An own step leads to another state.
  std::vector<bool> can_rise;  ///< An own step leads to a higher id.
  Table<PropertyId, Seen> seen;
  Table<StepId, bool> fired;  ///< Complete only if every state was expanded.
};

}  // namespace unwedge
