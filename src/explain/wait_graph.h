#pragma once

// Who waits for what in an end. From the unmet property, the graph leads to the simple conditions that are
// false, from each of those to the steps that could make it true, and from each step to what blocks it.

#include <optional>
#include <vector>

#include "explain/helpers.h"

namespace unwedge {

struct WaitGraph {
  using NodeId = Id<struct WaitNodeTag>;

  struct Link {
    NodeId to;
    int cost = 0;                            ///< Higher for a less direct account.
    Span span;                               ///< Of the requirement, on a link from an attempt.
    std::optional<DefinitionId> definition;  ///< The outermost `def` that the link looks into.
    std::vector<StepId> then;                ///< On a link from a need: see Helper.
  };

  struct Node {
    enum class Kind {
      AllOf,    ///< Every link is needed.
      AnyOf,    ///< One link would do.
      Need,     ///< A false condition that is not split further. Any of the attempts might meet it.
      Attempt,  ///< A step, with all that blocks it.
    };

    Kind kind = Kind::AllOf;
    ExprId condition;
    bool throughout = true;         ///< A Need is false in the whole end, and not only where it is needed.
    bool is_position = false;       ///< A Need for a process to get somewhere.
    std::vector<StepId> unblocked;  ///< A Need's helpers that do run, to no avail.
    StepId step;
    bool is_test = false;  ///< An Attempt that is one outcome of a process's `if`.
    std::vector<Link> links;
  };

  Table<NodeId, Node> nodes;
  Link root;
};

/// `property` must be false in every one of the states.
WaitGraph build_wait_graph(const StateSpace& space, std::span<const StateId> end, Writes& writes,
                           ExprId property);

}  // namespace unwedge
