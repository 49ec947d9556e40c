#include <algorithm>
#include <sstream>

#include "fuzz/harness.h"
#include "kubernetes/audit/calls.h"
#include "kubernetes/audit/history.h"
#include "system/spec.h"

namespace unwedge::fuzz {
namespace {

/// Its bindings are loose, so that any cluster's log says something of them.
constexpr const char* kAuditedSpec = R"(
  import "kmm/operator"
  import "kubernetes/disruption-budget"
  import "kubernetes/dra"
  import "kubernetes/drain"
  node = Node()
  web = Pod(node, owner: ReplicaSet)
  agent = Pod(node, owner: DaemonSet)
  budget = DisruptionBudget([web], min_available: 1)
  drain = Drain(node, [web])
  kmm = Kmm(node)
  plugin = DraPlugin(agent)
  claim = Claim(web, plugin)
  audit plugin as calls("*")
  audit claim as calls("*", subject: "web*")
  audit node as object("nodes", "*-1")
  audit web as object("pods", "web*", where: body.spec.nodeName == "drain-1" || body.spec.nodeName == "budget-1")
  audit agent as object("pods", "agent-*", namespace: "label")
  audit budget as object("poddisruptionbudgets.policy", "web")
  audit kmm.nmc as object("nodemodulesconfigs", "kmm-1")
  audit kmm.unloader as object("pods", "*")
)";

}  // namespace

void audit(const std::string& bytes) {
  static const System system = Spec::from_text("audited.uw", kAuditedSpec).lower(std::nullopt);
  const AuditView& view = *system.audit;
  // The call log is what follows a form feed.
  const std::string writes = bytes.substr(0, bytes.find('\f'));
  std::istringstream log(writes);
  std::istringstream calls(bytes.substr(std::min(writes.size() + 1, bytes.size())));
  Budget budget({});
  kubernetes::audit::AuditHistory history = kubernetes::audit::read_history(log, "audit.log", view, budget);
  kubernetes::audit::add_calls(calls, "calls.log", view, budget, history);
  require(history.bytes == writes.size(), "the whole log is read");
  for (const kubernetes::audit::Observation& seen : history.observations) {
    require(seen.is_answer() || seen.fields.size() == view.objects[seen.object].fields.size(),
            "a write tells of each field of its object");
    require(seen.request.finished <= history.end, "no request finishes after the log's end");
    kubernetes::audit::time_text(seen.request.received);
    kubernetes::audit::time_text(seen.request.finished);
  }
}

}  // namespace unwedge::fuzz
