#pragma once

// Audit logs, written as an API server would.

#include <fmt/core.h>

#include <sstream>
#include <string>

#include "commands/conform/conform.h"
#include "report/render.h"
#include "report/results/conform.h"
#include "support/catch.h"
#include "system/spec.h"

namespace unwedge::testing {

inline const std::string kKubelet = "system:node:n1";
inline const std::string kDaemonSets = "system:serviceaccount:kube-system:daemon-set-controller";

struct Logged {
  std::string user;
  std::string verb;
  std::string resource;  ///< With its subresource: "pods/status".
  std::string name;
  std::string response = R"({"kind":"Status"})";
  int code = 200;
  std::string more;  ///< Further members of the event, each after a comma.
};

/// The times are in milliseconds.
inline std::string line_of(const Logged& event, int received, int finished) {
  const auto time = [](int at) { return kubernetes::audit::time_text(std::chrono::milliseconds(at)); };
  const std::size_t slash = event.resource.find('/');
  const bool failed = event.code >= 300;
  return fmt::format(
      R"({{"kind":"Event","stage":"ResponseComplete","verb":"{}","user":{{"username":"{}"}},)"
      R"("objectRef":{{"resource":"{}","subresource":"{}","namespace":"{}","name":"{}"}},)"
      R"("responseStatus":{{"code":{},"message":"{}"}}{}{},"requestReceivedTimestamp":"{}","stageTimestamp":"{}"}})"
      "\n",
      event.verb, event.user, event.resource.substr(0, slash),
      slash == std::string::npos ? "" : event.resource.substr(slash + 1),
      event.resource.starts_with("nodes") ? "" : "shop", event.name, event.code, failed ? event.response : "",
      failed || event.response.empty() ? "" : R"(,"responseObject":)" + event.response, event.more,
      time(received), time(finished));
}

/// One event a second.
inline std::string log_of(const std::vector<Logged>& events) {
  std::string log;
  int time = 0;
  for (const Logged& event : events) {
    time += 1000;
    log += line_of(event, time, time + 10);
  }
  return log;
}

inline Logged node_write(const std::string& metadata, const std::string& spec = "") {
  return {"admin", "patch", "nodes", "n1",
          fmt::format(R"({{"metadata":{{{}}},"spec":{{{}}},)"
                      R"("status":{{"conditions":[{{"type":"Ready","status":"True"}}]}}}})",
                      metadata, spec)};
}

/// Without a grace, it is not terminating.
inline std::string pod_body(const std::string& name, const std::string& phase, std::optional<int> grace = {},
                            const std::string& node = "n1") {
  return fmt::format(
      R"({{"metadata":{{"name":"{0}","namespace":"shop","uid":"{0}"{1}}},"spec":{{{2}}},"status":{{"phase":"{3}"}}}})",
      name, grace ? fmt::format(R"(,"deletionTimestamp":"x","deletionGracePeriodSeconds":{})", *grace) : "",
      node.empty() ? "" : fmt::format(R"("nodeName":"{}")", node), phase);
}

inline const std::string kAgentSpec = R"(
  import "kubernetes/pod"
  node = Node()
  label = Label(node, "agent")
  agent = Pod(node, owner: DaemonSet, selector: label.present)
  audit node as object("nodes", "n1")
  audit agent as object("pods", "agent-*", namespace: "shop", where: body.spec.nodeName == "n1")
)";
inline const Logged kUnlabel = node_write("");
inline const Logged kDelete{kDaemonSets, "delete", "pods", "agent-a", pod_body("agent-a", "Running", 30)};
inline const Logged kFinish{kKubelet, "patch", "pods/status", "agent-a", pod_body("agent-a", "Failed", 30)};
inline const Logged kRemove{kKubelet, "delete", "pods", "agent-a", pod_body("agent-a", "Failed", 0)};

inline Conformance hold(const System& system, const std::string& log,
                        const conform::ConformOptions& options = {}) {
  std::istringstream stream(log);
  return conform::conform(system, {&stream, "audit.log"}, std::nullopt, options);
}

inline Conformance hold(const std::string& spec, const std::string& log,
                        const conform::ConformOptions& options = {}) {
  return hold(Spec::from_text("test.uw", spec).lower({}), log, options);
}

/// The verdict, with the line of a divergence or the reason for an incomplete one.
inline std::string outcome(const Conformance& reported) {
  if (reported.incomplete) return reported.incomplete->reason;
  if (!reported.mismatch) return std::string(report::verdict_of(reported));
  const LogEvent& event = reported.mismatch->event;
  return fmt::format("diverges {} {}{}", event.silence ? "after" : "at", event.node ? "call " : "",
                     event.line);
}

/// The same, or the error in the input.
inline std::string outcome(const std::string& spec, const std::string& log,
                           const conform::ConformOptions& options = {}) {
  try {
    return outcome(hold(spec, log, options));
  } catch (const InputError& error) {
    return error.diagnostics().front().message;
  }
}

inline std::vector<std::string> warnings_of(const Conformance& reported) {
  std::vector<std::string> codes;
  codes.reserve(reported.check.warnings.size());
  for (const Warning& warning : reported.check.warnings) codes.push_back(warning.code);
  return codes;
}

}  // namespace unwedge::testing
