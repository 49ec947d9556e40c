#include "conform/log.h"

namespace unwedge::testing {
namespace {

const std::string kRuns = R"({"running":{"startedAt":"x"}})";
const std::string kExited = R"({"terminated":{"exitCode":1}})";
const std::string kBacksOff = R"({"waiting":{"reason":"CrashLoopBackOff"}})";

/// A pod as its kubelet reports it, with the state of each container.
struct Status {
  std::vector<std::string> containers;
  bool is_ready = false;
  bool is_deleted = false;
  std::string init;
  std::string init_policy;
  std::string phase = "Running";
  std::string name = "web";
};

std::string body_with(const Status& status) {
  std::string containers;
  for (const std::string& state : status.containers)
    containers += fmt::format(R"({}{{"state":{}}})", containers.empty() ? "" : ",", state);
  return fmt::format(
      R"({{"metadata":{{"name":"{}"{}}},"spec":{{"nodeName":"n1","initContainers":[{{"name":"i","restartPolicy":"{}"}}]}},)"
      R"("status":{{"phase":"{}","conditions":[{{"type":"Ready","status":"{}"}}],"containerStatuses":[{}],)"
      R"("initContainerStatuses":[{{"name":"i","state":{}}}]}}}})",
      status.name, status.is_deleted ? R"(,"deletionTimestamp":"x","deletionGracePeriodSeconds":30)" : "",
      status.init_policy, status.phase, status.is_ready ? "True" : "False", containers,
      status.init.empty() ? kExited : status.init);
}

std::string at(int second, const Logged& event) {
  return line_of(event, 1000 * second, 1000 * second + 10);
}

std::string report_at(int second, const Status& status) {
  return at(second, {kKubelet, "patch", "pods/status", status.name, body_with(status)});
}

std::string deleted_at(int second) {
  return at(second, {"admin", "delete", "pods", "web", pod_body("web", "Running", 30)});
}

std::string refused_at(int second, const std::string& message = "the pod's disruption budget",
                       int code = 429) {
  return at(second, {"admin", "create", "pods/eviction", "web", message, code});
}

std::string evicted_at(int second) {
  return at(second, {"admin", "create", "pods/eviction", "web"});
}

std::string web_spec(const std::string& arguments = "", const std::string& more = "") {
  return R"(
    import "kubernetes/containers"
    import "kubernetes/disruption-budget"
    import "kubernetes/namespace"
    node = Node()
    web = Pod(node, name: "web")" +
         arguments + ")\n" + more;
}

const std::string kBudget = R"(
  db = Pod(node, name: "db")
  budget = DisruptionBudget([web, db], min_available: 1)
  step ask when web.exists && !web.evicting { web.request_eviction() }
)";

TEST_CASE("a container's status shows whether it runs") {
  const std::string stopped = deleted_at(1) + report_at(2, {{kExited}, false, true});
  CHECK(outcome(web_spec(), stopped) == "conforms");
  CHECK(outcome(web_spec("", "web.stop needs false"), stopped) == "diverges at 2");
  CHECK(outcome(web_spec(), stopped + report_at(3, {{kRuns}, false, true})) == "diverges at 3");

  const std::string crashed = report_at(1, {{kBacksOff}}) + report_at(20, {{kRuns}, true});
  CHECK(hold(web_spec(), crashed).mismatch->reasons.at(0).find("means that !web.running") !=
        std::string::npos);
  CHECK(outcome(web_spec("", "allow web.crash"), crashed) == "conforms");
  CHECK(outcome(web_spec(", fails: true"), crashed) == "conforms");
  // The spec has one container, and the log does not say which.
  CHECK(outcome(web_spec(), report_at(1, {{kRuns, kBacksOff}}) + deleted_at(2)) == "conforms");
}

TEST_CASE("a status may lag, but not for long") {
  const std::string spec = web_spec("", R"(
    label = Label(node, "stopped", initially: false)
    step mark when web.stopped { label.add() }
    audit node as object("nodes", "n1"))");
  Logged mark = node_write(R"("labels":{"stopped":""})");
  mark.user = "system:x";
  const std::string log = deleted_at(1) + at(2, mark);
  CHECK(outcome(spec, log + report_at(5, {{kRuns}, false, true})) == "conforms");
  CHECK(outcome(spec, log + report_at(25, {{kRuns}, false, true})) == "diverges at 3");
}

TEST_CASE("an init container's status shows that it runs, or fails") {
  const std::string waits = R"({"waiting":{"reason":"PodInitializing"}})";
  const std::string arguments = ", initially: Pending, init_container: true";
  const std::string runs = report_at(1, {.containers = {waits}, .init = kRuns, .phase = "Pending"});
  const std::string fails = report_at(2, {.containers = {waits}, .init = kBacksOff, .phase = "Pending"});
  CHECK(outcome(web_spec(arguments), runs + report_at(2, {{kRuns}, true})) == "conforms");
  CHECK(outcome(web_spec(arguments, "web.start needs false"), runs) == "diverges at 1");
  CHECK(outcome(web_spec(arguments), runs + fails) == "diverges at 2");
  CHECK(outcome(web_spec(arguments + ", init_fails: true"), runs + fails) == "conforms");
}

TEST_CASE("a status shows that a native sidecar outlives the main container") {
  const std::string log = deleted_at(1) + report_at(2, {{kExited}, false, true, kRuns, "Always"});
  const std::string native = "proxy = Sidecar(web, native: true)\n";
  CHECK(outcome(web_spec("", native), log) == "conforms");
  CHECK(outcome(web_spec("", native + "web.stop needs !proxy.running"), log) == "diverges at 2");

  const std::string both = deleted_at(1) + report_at(2, {{kRuns, kExited}, false, true}) +
                           report_at(3, {{kExited, kExited}, false, true});
  CHECK(outcome(web_spec("", "proxy = Sidecar(web)"), both) == "conforms");
  CHECK(outcome(web_spec("", "proxy = Sidecar(web)\nproxy.stop needs false"), both) == "diverges at 3");
}

TEST_CASE("a pod is not Ready exactly while the log shows so") {
  const std::string spec = web_spec("", kBudget);
  const std::string unready = report_at(1, {.containers = {kRuns}, .name = "db"});
  const std::string ready = report_at(40, {.containers = {kRuns}, .is_ready = true, .name = "db"});
  CHECK(outcome(spec, refused_at(30)) == "diverges at 1");
  CHECK(outcome(spec, unready + refused_at(30) + ready + evicted_at(41)) == "conforms");
  CHECK(outcome(spec, unready + evicted_at(20) + ready) == "diverges at 2");
  CHECK(outcome(spec, unready + refused_at(30), {.since = std::chrono::seconds(10)}) == "conforms");
  CHECK(outcome(web_spec(", readiness_probe: false"), report_at(1, {{kRuns}, true})) == "diverges at 1");

  // A probe may yet pass, so it is no hang.
  CHECK(outcome(spec + "goal gone: !web.exists", unready + refused_at(30)) == "conforms");
  const Conformance lost =
      hold(spec + "web.remove needs false\ngoal gone: !web.exists", unready + refused_at(30));
  CHECK(outcome(lost) == "deadlock");
  CHECK(lost.events.at(0).steps == std::vector<std::string>{"db.fail_probe"});
}

TEST_CASE("a budget's refusal may lag, but not for long") {
  const std::string spec = web_spec("", kBudget);
  const std::string recovered = report_at(1, {.containers = {kRuns}, .name = "db"}) +
                                report_at(40, {.containers = {kRuns}, .is_ready = true, .name = "db"});
  CHECK(outcome(spec, recovered + refused_at(41) + refused_at(46) + evicted_at(51)) == "conforms");
  CHECK(outcome(spec, recovered + refused_at(41) + refused_at(46) + refused_at(56)) == "diverges at 5");
}

TEST_CASE("a refusal by a terminating namespace or by a policy shows a wait") {
  const std::string closed =
      refused_at(1, "unable to create new content in namespace shop because it is being terminated", 403);
  CHECK(outcome(web_spec(), closed) == "diverges at 1");
  CHECK(outcome(web_spec("", "shop = Namespace([web])\nstep close { shop.delete() }"), closed) == "conforms");
  CHECK(outcome(web_spec(), refused_at(1, "ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no",
                                       403)) == "diverges at 1");
  CHECK(outcome(web_spec(), refused_at(1, "User cannot create resource", 403) + deleted_at(2)) == "conforms");
}

TEST_CASE("the statuses of many pods within one lag take little memory") {
  std::string log;
  for (int index = 0; index < 16; ++index) {
    const Status status{.containers = {kRuns}, .is_ready = true, .name = fmt::format("many-{}", index)};
    const Logged report{kKubelet, "patch", "pods/status", status.name, body_with(status)};
    log += line_of(report, 20 * index, 20 * index + 10);
  }
  const std::string spec = web_spec("", "many = [16]Pod(node, name: \"many-*\")");
  CHECK(outcome(spec, log + deleted_at(2), {.limits = {.max_memory = 1 << 20}}) == "conforms");
}

TEST_CASE("statuses that ask nothing of the spec are no pass") {
  CHECK(outcome(web_spec(), report_at(1, {{kRuns}}) + report_at(2, {{kRuns}, true})) == "nothing-matched");
}

TEST_CASE("a status that lags neither hides a broken invariant nor takes the blame") {
  const std::string spec = web_spec("", R"(
    label = Label(node, "on", initially: false)
    step add when !label.present { label.add() }
    step remove when label.present { label.remove() }
    audit node as object("nodes", "n1")
    allow web.crash
  )");
  const std::string added = at(1, node_write(R"("labels":{"on":""})"));
  const std::string crashed = report_at(3, {{kBacksOff}});
  const Conformance broken =
      hold(spec + "invariant off: !label.present", added + at(2, node_write("")) + crashed);
  CHECK(outcome(broken) == "violation");
  CHECK(broken.events.at(broken.turning_point.value()).line == 1);

  const Conformance lost = hold(spec + R"(
    var skipped = false
    step opt_out when !skipped && !label.present { skipped = true }
    add needs !skipped
    remove needs false
    goal off: !label.present)",
                                added + crashed);
  CHECK(outcome(lost) == "deadlock");
  CHECK(lost.events.at(lost.turning_point.value()).line == 1);
}

TEST_CASE("mistakes in a lag or a via are named") {
  CHECK(outcome(web_spec("", "audit true as answer(web, via: web.nothing)"), "").find("nothing") !=
        std::string::npos);
  CHECK(outcome(web_spec("", "audit true as answer(web, lag: 0s - 1s)"), "") == "a delay cannot be negative");
}

}  // namespace
}  // namespace unwedge::testing
