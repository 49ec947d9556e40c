#pragma once

// Who waits for what in an end. From the unmet property, each false condition leads to the step that it is
// waiting for, and each of those steps to the conditions that block it.

#include <optional>
#include <vector>

#include "explain/blocked_plan.h"
#include "explain/local_search.h"
#include "explain/unmet_conditions.h"
#include "system/system.h"

namespace unwedge {

struct WaitGraph {
  using NodeId = Id<struct WaitNodeTag>;

  /// One thing that a node waits for.
  struct Link {
    UnmetCondition need;
    Conjunct requirement;                ///< What it is part of.
    std::optional<BlockedPlan> blocked;  ///< Absent if no step can help.
    NodeId to;
    bool is_poised = true;  ///< False if the step's process is never at it in the end.
  };

  struct Node {
    enum class Kind {
      Property,  ///< The first node.
      Step,
      DeadEnd,  ///< Nothing can meet the link into it.
      Missed,   ///< The link into it can be met, but never at the right time.
    };

    Kind kind = Kind::Property;
    StepId step;
    std::vector<Link> links;  ///< All are needed.
  };

  Table<NodeId, Node> nodes;
};

/// The nodes that could not be met even if every cycle were broken.
Table<WaitGraph::NodeId, bool> find_hopeless(const WaitGraph& graph);

/// `property` must be false in every state of the end.
WaitGraph build_wait_graph(const ExplainContext& context, ExprId property);

}  // namespace unwedge
