#include "conform/log.h"

namespace unwedge::testing {
namespace {

std::string call_at(int milliseconds, const std::string& method, const std::string& subject = "web-gpu",
                    const std::string& code = "OK", const std::string& node = "n1") {
  return fmt::format(
      R"({{"time":"{}","node":"{}","plugin":"example.com","method":"{}","subject":"{}","code":"{}"}})"
      "\n",
      kubernetes::audit::time_text(std::chrono::milliseconds(milliseconds)), node, method, subject, code);
}

Conformance hold_calls(const std::string& spec, const std::string& log, const std::string& calls) {
  std::istringstream audit_stream(log);
  std::istringstream call_stream(calls);
  return conform::conform(Spec::from_text("test.uw", spec).lower({}), {&audit_stream, "audit.log"},
                          conform::Log{&call_stream, "calls.log"}, {});
}

std::string with_calls(const std::string& spec, const std::string& log, const std::string& calls) {
  try {
    return outcome(hold_calls(spec, log, calls));
  } catch (const InputError& error) {
    return error.diagnostics().front().message;
  }
}

const std::string kWebSpec = R"(
  import "kubernetes/csi"
  import "kubernetes/dra"
  node = Node()
  driver = Pod(node)
  web = Pod(node, name: "web")
  step delete when web.exists && !web.terminating { web.delete() }
)";
const std::string kClaimSpec = kWebSpec + R"(
  plugin = DraPlugin(driver)
  claim = Claim(web, plugin)
  audit claim as calls("example.com", subject: "web-*", node: "n1")
)";
const std::string kUnprepare = "NodeUnprepareResources";

/// The pod is deleted at 1s.
std::string web_deleted() {
  return log_of({{"admin", "delete", "pods", "web", pod_body("web", "Running", 30)}});
}

/// It has then ended at 2s.
std::string web_ended() {
  return web_deleted() +
         line_of({kKubelet, "patch", "pods/status", "web", pod_body("web", "Failed", 30)}, 2000, 2010);
}

TEST_CASE("a call is a step, and the step is always a call") {
  CHECK(with_calls(kClaimSpec, web_ended(), call_at(1500, kUnprepare)) == "conforms");
  CHECK(with_calls(kClaimSpec, web_ended(), call_at(500, kUnprepare)) == "diverges at call 1");
  CHECK(with_calls(kClaimSpec, web_ended(), call_at(2500, kUnprepare)) == "diverges at 2");
  for (const std::string& other :
       {std::string(), call_at(1500, kUnprepare, "web-gpu", "UNAVAILABLE"),
        call_at(1500, kUnprepare, "db-gpu"), call_at(1500, kUnprepare, "web-gpu", "DeadlineExceeded"),
        call_at(1500, kUnprepare, "web-gpu", "OK", "n2"), call_at(1500, "GetInfo")}) {
    INFO(other);
    CHECK(with_calls(kClaimSpec, web_ended(), other) == "diverges at 2");
    CHECK(with_calls(kClaimSpec, web_ended(), other + call_at(1600, kUnprepare)) == "conforms");
  }
}

TEST_CASE("a call that is due and does not come shows a wait that the spec lacks") {
  const std::string log = web_deleted() + line_of({"x", "update", "leases", "x"}, 900'000, 900'000);
  const std::string never_ends = kClaimSpec + "web.finish needs false\n";
  CHECK(with_calls(never_ends, log, "") == "diverges after 1");
  CHECK(with_calls(never_ends + "claim.unprepare needs false", log, "") == "conforms");
  CHECK(with_calls(never_ends, log, call_at(1500, kUnprepare)) == "conforms");
  CHECK(with_calls(kClaimSpec, log, call_at(1500, kUnprepare)) == "diverges after call 1");
}

TEST_CASE("a call that repeats what is done may be no step") {
  const std::string twice = call_at(2500, kUnprepare) + call_at(1500, kUnprepare);
  CHECK(with_calls(kClaimSpec, web_ended(), twice) == "conforms");
  CHECK(with_calls(kClaimSpec, web_ended(), twice + call_at(2600, kUnprepare, "web-nic")) ==
        "diverges at call 3");

  const std::string volume = kWebSpec + R"(
    volume = Volume(web, attach_required: false)
    audit volume as calls("example.com"))";
  const std::string restart = call_at(100, "NodeStageVolume") + call_at(200, "NodePublishVolume");
  const std::string teardown = call_at(2100, "NodeUnpublishVolume") + call_at(2200, "NodeUnstageVolume");
  CHECK(with_calls(volume, web_ended(), restart + teardown) == "conforms");
  CHECK(with_calls(volume, web_ended(), teardown + call_at(2300, "NodeStageVolume")) == "diverges at call 3");
}

TEST_CASE("several instances may be bound to one plugin") {
  const std::string spec = kClaimSpec + R"(
    db = Pod(node)
    other = Claim(db, plugin)
    allow node.kubelet.crash
    audit plugin as calls("example.com")
    audit other as calls("example.com"))";
  const std::string calls = call_at(1200, "NotifyRegistrationStatus", "") + call_at(1500, kUnprepare);
  const Conformance reported = hold_calls(spec, web_ended(), calls);
  CHECK(outcome(reported) == "conforms");
  CHECK(reported.events.at(1).instance == "plugin");
  CHECK(reported.events.at(2).instance == "claim");
  CHECK(warnings_of(reported).empty());
}

TEST_CASE("a step may be a call for another instance") {
  const std::string spec = kWebSpec + R"(
    gpus = DevicePlugin(driver)
    job = Pod(node, initially: Pending, device_plugin: gpus)
    audit gpus as calls("example.com")
    audit job.admit as call("Allocate", instance: gpus))";
  CHECK(hold_calls(spec, "", call_at(1, "Allocate", "gpu-0")).events.at(0).steps.at(0) == "job.admit");
}

TEST_CASE("calls before the start are set-up") {
  const std::string log =
      line_of({"admin", "create", "pods", "web", pod_body("web", "Pending"), 201}, 100, 110) +
      line_of({kKubelet, "patch", "pods/status", "web", pod_body("web", "Running")}, 300, 310) + web_ended();
  CHECK(with_calls(kClaimSpec, log, call_at(200, "NodePrepareResources") + call_at(1500, kUnprepare)) ==
        "conforms");
}

TEST_CASE("a report says which log a call is from") {
  const Conformance reported = hold_calls(kClaimSpec, web_ended(), call_at(500, kUnprepare));
  const std::string text = report::render(reported, "markdown");
  CHECK(text.find("line 1 of the call log") != std::string::npos);
  CHECK(text.find("call NodeUnprepareResources of example.com for web-gpu") != std::string::npos);
  CHECK(reported.mismatch->reasons.at(0).starts_with("claim.unprepare waits for"));
  CHECK(report::render(reported, "json").find("in_call_log") != std::string::npos);
}

TEST_CASE("what is not a call log is refused by its line") {
  const std::string good = call_at(1500, kUnprepare);
  const auto error = [&](const std::string& old, const std::string& replacement) {
    std::string bad = good;
    return with_calls(kClaimSpec, web_ended(), good + bad.replace(bad.find(old), old.size(), replacement));
  };
  CHECK(error("{", "") == "line 2 of calls.log is not JSON");
  CHECK(error(R"("web-gpu")", "null") == "line 2 of calls.log is not a call: it has no string 'subject'");
  CHECK(error(R"("OK")", "0") == "line 2 of calls.log is not a call: it has no string 'code'");
  CHECK(error("OK", "Fine") == "line 2 of calls.log has a code that is not the name of a gRPC status");
  CHECK(error("Z", "") == "line 2 of calls.log has no time in the form of RFC 3339");
  CHECK(with_calls(kClaimSpec, web_ended(), web_ended()) ==
        "line 1 of calls.log is not a call: it has no string 'method'");
  CHECK(warnings_of(hold_calls(kClaimSpec, web_ended(), good + good.substr(0, 30))).at(0) == "cut-line");
}

TEST_CASE("bindings to calls and a call log need each other") {
  CHECK(outcome(kClaimSpec, web_ended()) == "this instance is bound to calls, and there is no call log");
  CHECK(with_calls(kWebSpec, web_ended(), "") == "test.uw binds no instance to the calls of the call log");
  CHECK(with_calls(kWebSpec + R"(audit web as calls("x"))", "", "") ==
        "no 'audit' line says which calls this instance makes");
  CHECK(with_calls(kClaimSpec + R"(audit claim as calls("x"))", "", "") == "claim is bound twice");
  CHECK(warnings_of(hold_calls(kClaimSpec, web_deleted(), "")).at(0) == "unseen-object");
}

}  // namespace
}  // namespace unwedge::testing
