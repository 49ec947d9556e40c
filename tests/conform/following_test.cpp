#include "conform/log.h"

namespace unwedge::testing {
namespace {

using Texts = std::vector<std::string>;
using Outlook = Conformance::Outlook;

/// One object with two flags, and the given steps.
std::string box_spec(const std::string& members) {
  return R"(
    component Box {
      var a = false
      var b = false
      var hidden = false
      audit a as field(self, body.a == true)
      audit b as field(self, body.b == true)
    )" + members +
         R"(
    }
    box = Box()
    audit box as object("boxes", "box")
  )";
}

Logged box_write(bool a, bool b, const std::string& user = "system:packer") {
  return {user, "patch", "boxes", "box", fmt::format(R"({{"a":{},"b":{}}})", a, b)};
}

TEST_CASE("a divergence names the event, what the step waits for, and what was allowed") {
  const auto reported =
      hold(kAgentSpec + "agent.daemon_set.delete needs node.cordoned\nstep cordon { node.cordon() }",
           log_of({kUnlabel, kDelete, kFinish}));
  REQUIRE(reported.mismatch);
  CHECK(reported.events.size() == 1);
  CHECK(reported.mismatch->event.line == 2);
  CHECK(reported.mismatch->event.user == kDaemonSets);
  CHECK(reported.mismatch->event.changes == Texts{"agent.terminating"});
  CHECK(reported.mismatch->reasons.front() == "agent.daemon_set.delete waits for node.cordoned (test.uw:8).");
  REQUIRE(reported.mismatch->allowed.size() == 1);
  CHECK(reported.mismatch->allowed[0].name == "cordon");
}

TEST_CASE("a step explains only its own writer's requests, and a remedy only a person's") {
  Logged by_other = kDelete;
  by_other.user = "system:serviceaccount:kube-system:replicaset-controller";
  CHECK(outcome(kAgentSpec, log_of({kUnlabel, by_other})) == "diverges at 2");
  CHECK(outcome(kAgentSpec, log_of({kDelete})) == "diverges at 1");
  by_other.more = R"(,"impersonatedUser":{"username":"alice"})";
  CHECK(hold(kAgentSpec, log_of({by_other})).events.at(0).steps == Texts{"agent.delete"});
}

TEST_CASE("a fault explains a log only within its allowance") {
  const std::string flip = "fault flip { a = !a }\n";
  const std::string log = log_of({box_write(true, false), box_write(false, false)});
  CHECK(outcome(box_spec(flip), log) == "diverges at 1");
  CHECK(outcome(box_spec(flip + "allow flip"), log) == "diverges at 2");
  CHECK(outcome(box_spec(flip + "allow flip max 2"), log) == "conforms");
}

TEST_CASE("one write may be several steps, and one step several writes") {
  const std::string in_turn =
      "step first { a = true }\nstep think when a { hidden = true }\nstep second when hidden { b = true }";
  CHECK(outcome(box_spec(in_turn), log_of({box_write(true, true)})) == "conforms");
  CHECK(outcome(box_spec(in_turn), log_of({box_write(false, true)})) == "diverges at 1");

  const std::string at_once = box_spec("step both { a = true; b = true }");
  CHECK(warnings_of(hold(at_once, log_of({box_write(true, false), box_write(true, true)}))).empty());
  const std::string half = log_of({box_write(true, false)});
  CHECK(warnings_of(hold(at_once, half)) == Texts{"unfinished-step"});
  CHECK(outcome(at_once, half + line_of({"x", "update", "leases", "x"}, 900'000, 900'000)) ==
        "diverges after 1");
}

TEST_CASE("a step that names its object always shows as a write") {
  const std::string spec = box_spec(R"(
    step knock when !hidden { hidden = true }
    step open when hidden { a = true }
    audit knock as write(self, by: "system:visitor"))");
  const Logged knock = box_write(false, false, "system:visitor");
  CHECK(outcome(spec, log_of({knock, box_write(true, false)})) == "conforms");
  CHECK(outcome(spec, log_of({box_write(true, false)})) == "diverges at 1");
  CHECK(outcome(spec, log_of({knock, knock})) == "diverges at 2");
}

TEST_CASE("a refused eviction shows a wait that the spec lacks") {
  const std::string spec = R"(
    import "kubernetes/drain"
    node = Node()
    pod = Pod(node)
    drain = Drain(node, [pod])
    audit node as object("nodes", "n1")
    audit pod as object("pods", "web")
  )";
  const auto refused = [](const std::string& message) {
    return log_of({node_write("", R"("unschedulable":true)"),
                   {"admin", "create", "pods/eviction", "web", message, 429}});
  };
  CHECK(outcome(spec, refused("it would violate the pod's disruption budget")) == "diverges at 2");
  CHECK(outcome(spec + "pod.evict needs false", refused("it would violate the pod's disruption budget")) ==
        "conforms");
  CHECK(outcome(spec, refused("too many requests")) == "conforms");
}

TEST_CASE("a long silence shows a wait that the spec lacks") {
  const auto until = [](int seconds) {
    return log_of({kUnlabel, kDelete}) +
           line_of({"x", "update", "leases", "x"}, 1000 * seconds, 1000 * seconds);
  };
  // The container has 30s to stop, and the default patience is 5m.
  CHECK(outcome(kAgentSpec, until(320)) == "conforms");
  CHECK(outcome(kAgentSpec, until(340)) == "diverges after 2");
  CHECK(outcome(kAgentSpec, until(40), {.patience = std::chrono::seconds(1)}) == "diverges after 2");
  CHECK(outcome(kAgentSpec + "agent.finish needs false", until(340)) == "conforms");
  CHECK(outcome(kAgentSpec + "allow node.partition\nnode.lifecycle.mark_unreachable needs false",
                until(340)) == "conforms");
  CHECK(outcome(kAgentSpec + "agent.finish needs false\nstep person { node.cordon() }", until(340)) ==
        "conforms");
}

TEST_CASE("the set-up in a log is passed over") {
  const Logged create{kDaemonSets, "create", "pods", "", pod_body("agent-a", "Pending", {}, ""), 201};
  const Logged bind{"system:kube-scheduler",
                    "create",
                    "pods/binding",
                    "agent-a",
                    R"({"kind":"Status"})",
                    201,
                    R"(,"requestObject":{"target":{"name":"n1"}})"};
  const Logged start{kKubelet, "patch", "pods/status", "agent-a", pod_body("agent-a", "Running")};
  const auto reported = hold(kAgentSpec, log_of({create, bind, start, kUnlabel, kDelete}));
  CHECK(reported.conforms);
  CHECK(reported.set_up == 2);
  CHECK(outcome(kAgentSpec, log_of({create, bind, start, kDelete})) == "diverges at 4");
  CHECK(outcome(kAgentSpec, log_of({create, bind, kUnlabel, start})) == "no-start");

  const std::string log = log_of({box_write(false, true), box_write(false, false), box_write(true, false)});
  CHECK(outcome(box_spec("step set { a = true }"), log) == "diverges at 1");
  CHECK(outcome(box_spec("step set { a = true }"), log, {.since = std::chrono::milliseconds(1500)}) ==
        "conforms");
}

TEST_CASE("a cluster is lost only if it is in every state that the log allows") {
  const std::string choice = R"(
    states Idle, Lucky, Unlucky, Done
    step win: Idle -> Lucky { a = true }
    step lose: Idle -> Unlucky { a = true }
    step finish: Lucky -> Done { b = true }
    step sulk: Unlucky -> Unlucky when a { a = false }
    /// kubectl patch box {self}
    remedy push: Unlucky -> Done
    goal done: state == Done)";
  const auto maybe = hold(box_spec(choice), log_of({box_write(true, false)}));
  CHECK(maybe.outlook == Outlook::MaybeLost);
  CHECK(report::verdict_of(maybe) == "conforms");
  CHECK(hold(box_spec(choice), log_of({box_write(true, false), box_write(true, true)})).outlook ==
        Outlook::Open);

  const auto lost = hold(box_spec(choice), log_of({box_write(true, false), box_write(false, false)}));
  CHECK(report::verdict_of(lost) == "deadlock");
  // Only the second write shows that the first was the fatal one.
  CHECK(lost.turning_point == 0U);
  const Explanation& finding = lost.check.findings.at(0);
  CHECK(finding.trace.at(*finding.point_of_no_return->index).name == "box.lose");
  CHECK(finding.point_of_no_return->instead == Texts{"box.win"});
  CHECK(finding.workarounds.at(0).remedies.at(0).name == "box.push");
}

TEST_CASE("a workaround has the cluster's names, if they are safe to paste") {
  const auto command_for = [](const std::string& name) {
    const auto reported =
        hold(kAgentSpec + "agent.remove needs false\ngoal gone: !agent.exists",
             log_of({kUnlabel, {kDaemonSets, "delete", "pods", name, pod_body(name, "Running", 30)}}));
    return reported.check.findings.at(0).workarounds.at(0).remedies.at(0).description;
  };
  CHECK(command_for("agent-a") == "kubectl delete pod agent-a -n shop --force --grace-period=0");
  CHECK(command_for("agent-$(id)") == "kubectl delete pod AGENT -n shop --force --grace-period=0");
}

TEST_CASE("an invariant that the log breaks is reported at its event, even if it holds again") {
  const auto reported =
      hold(box_spec("step flip_a { a = !a }\nstep flip_b { b = !b }\ninvariant apart: !(a && b)"),
           log_of({box_write(true, false), box_write(true, true), box_write(false, true)}));
  CHECK(report::verdict_of(reported) == "violation");
  CHECK(reported.turning_point == 1U);
}

TEST_CASE("a limit is never a verdict") {
  const std::string spec =
      box_spec("var n: 0..99 = 0\nstep count when n < 99 { n = n + 1 }\nstep set when n == 99 { a = true }");
  CHECK(outcome(spec, log_of({box_write(true, false)})) == "conforms");
  CHECK(outcome(spec, log_of({box_write(true, false)}), {.limits = {.max_states = 50}}) == "max-states");
  CHECK(outcome(spec, log_of({box_write(true, false)}), {.limits = {.max_memory = 4000}}) == "max-memory");
}

TEST_CASE("tests of a body") {
  const auto shows = [](const std::string& test) {
    const Logged write{
        "admin", "patch", "boxes", "box",
        R"({"n":0,"off":false,"none":null,"empty":[],"map":{"a/b":""},"list":[{"k":"x"},{"k":"y"}]})"};
    return outcome(box_spec("step set { hidden = true }\naudit hidden as field(self, " + test + ")"),
                   log_of({write})) == "conforms";
  };
  for (const char* test :
       {"body.n == 0", "has(body.off)", R"(has(body.map["a/b"]))", R"(body.missing.deep != "x")",
        R"(body.map.exists(key, matches(key, "a/*")))", "body.empty.all(x, false)",
        R"(body.list.exists(x, x.k == "y" && body.list.exists(z, z.k != x.k)))"}) {
    INFO(test);
    CHECK(shows(test));
    CHECK_FALSE(shows(fmt::format("!({})", test)));
  }
  CHECK(shows(R"(!has(body.none) && !has(body.empty) && !body.list.all(x, x.k == "x"))"));
}

TEST_CASE("mistakes in audit lines are named") {
  const auto error = [](const std::string& line) {
    return outcome(box_spec("step set { a = true }\n" + line), "");
  };
  CHECK(error("audit hidden as field(self, body.x)") == "a field of the body is not a condition");
  CHECK(error("audit hidden as field(self)") == "field needs an argument for 'shows'");
  CHECK(error("audit sett as write()") == "there is no step 'sett'");
  CHECK(error("audit set as write(user: \"x\")") == "write has no parameter 'user'");
  CHECK(error("audit self as object(\"boxes\", \"other\")") == "box is bound twice");
  CHECK(outcome("var x = false", "") == "test.uw binds no instance to an object of the cluster");
  CHECK(outcome("component C {}\nc = C()\naudit c as object(\"cs\", \"c\")", "") ==
        "no 'audit' line says how this instance shows in its object");
  CHECK(error("component Part { step as }\naudit = Part()\naudit.as needs a\nvar body = false\nstep audit") ==
        "nothing-matched");
}

}  // namespace
}  // namespace unwedge::testing
