#include "language/program.h"
#include "support/catch.h"
#include "system/walk.h"

namespace unwedge {

TEST_CASE("a sequence is written out in its caller, and resolves names at home") {
  Walk walk(R"(
    component Pod {
      var gone = false
      sequence evict(wait: bool = true) {
        var asked = false
        step ask { asked = true }
        if !wait { return }
        step finish when asked { gone = true }
      }
    }
    component Drainer(pods: []Pod) {
      var gone = false
      process run { for p in pods { do p.evict() } do pods[0].evict(wait: false) step last }
    }
    pods = [2]Pod()
    drainer = Drainer(pods)
    var asks: 0..9 = 0
    var first: 0..9 = 0
    on drainer.ask { asks = asks + 1 }
    on pods[0].ask { first = first + 1 }
    expect deadlock at pods[1].finish)");
  CHECK(walk.take({"drainer.ask(pods[0])"})["drainer.run.asked"] == "true");
  CHECK(walk.take({"drainer.finish(pods[0])"})["drainer.run.asked"] == "false");
  CHECK(Lines{walk["pods[0].gone"], walk["drainer.gone"]} == Lines{"true", "false"});
  CHECK(walk.take({"drainer.ask(pods[1])", "drainer.finish(pods[1])", "drainer.ask"}).enabled() ==
        Lines{"drainer.last"});
  CHECK(Lines{walk["asks"], walk["first"]} == Lines{"3", "2"});
  CHECK(walk.system.steps[walk.system.expectations[0].blocked_step->steps.at(0)].name ==
        "drainer.finish(pods[1])");
}

TEST_CASE("'break' and 'continue' belong to the innermost 'for'") {
  Walk walk("process p { for i in 0..3 { if i == 0 { continue } step s if i == 2 { break } } step last }");
  CHECK(walk.take({"s(1)", "s(2)"}).enabled() == Lines{"last"});
}

TEST_CASE("a mutex has one holder, and a restart releases it") {
  Walk walk(R"(
    component Channel { mutex mu }
    component User(channel: Channel) {
      process run { lock channel.mu; step work; unlock channel.mu }
      step crash { restart run }
    }
    channel = Channel()
    a = User(channel)
    b = User(channel)
    def held = channel.mu.held
    process rogue { unlock channel.mu })");
  CHECK(walk.take({"b.lock"})["channel.mu"] == "b.run");
  CHECK(walk.enabled() == Lines{"a.crash", "b.work", "b.crash", "unlock"});
  CHECK_THROWS_AS(walk.take({"unlock"}), EvaluationError);
  CHECK(walk.take({"a.crash"}).def("held") == 1);
  CHECK(walk.take({"b.crash"}).def("held") == 0);
  CHECK(walk.take({"a.lock", "a.work", "a.unlock"})["channel.mu"] == "none");
  CHECK(named(walk.system.steps, "a.lock").description == "a.run locks channel.mu.");
  CHECK(Walk("mutex mu process p { lock mu lock mu }").take({"lock"}).enabled().empty());
}

TEST_CASE("a cache starts equal to its source, lags, and catches up all at once") {
  Walk walk(R"(
    cache older = object.n
    cache object { n = n + 1; on = on } after 1s
    var n: 0..3 = 1
    var on = false
    step change when !on { n = 3; on = true }
    older.sync needs on)");
  CHECK(Lines{walk["older"], walk["object.n"]} == Lines{"2", "2"});
  CHECK(walk.enabled() == Lines{"change"});
  CHECK(walk.take({"change"}).enabled() == Lines{"object.sync"});
  walk.take({"object.sync"});
  CHECK(Lines{walk["older"], walk["object.n"], walk["object.on"]} == Lines{"2", "4", "true"});
  CHECK(walk.take({"older.sync"}).enabled().empty());
}

TEST_CASE("a reconciler wakes only when what it watches changes") {
  Walk walk(R"(
    var n: 0..3 = 0
    var unwatched = false
    def idle = r.idle
    step bump { n = n + 1 }
    step touch { unwatched = true }
    step crash { restart r }
    reconciler r watches n > 1 {
      var saw = false
      step read { saw = true }
      either { step finish } or { step retry requeue step skipped } or { step again { requeue } }
    })");
  CHECK(walk.take({"r.wake", "read"})["r.saw"] == "true");
  CHECK(walk.take({"finish"})["r.saw"] == "false");
  CHECK(walk.take({"touch", "bump"}).def("idle") == 1);
  CHECK(walk.take({"bump"}).def("idle") == 0);
  CHECK(walk.take({"r.wake", "read", "retry", "r.requeue", "r.wake", "read", "again", "r.wake", "read",
                   "finish"})
            .def("idle") == 1);
  CHECK(walk.take({"crash"})["r.queued"] == "true");
  CHECK(walk.take({"r.wake", "read", "crash"})["r.saw"] == "false");
}

TEST_CASE("a watch follows arrays and references") {
  Walk walk(R"(
    component Node { var a = false; var b = false; step set_a { a = true } step set_b { b = true } }
    nodes = [2]Node()
    var mine in nodes = none
    step pick { mine = nodes[0] }
    reconciler r watches mine.a, nodes.b { })");
  CHECK(walk.take({"r.wake", "nodes[1].set_a"})["r.queued"] == "false");
  CHECK(walk.take({"pick", "r.wake", "nodes[0].set_a", "r.wake", "nodes[1].set_b"})["r.queued"] == "true");
}

TEST_CASE("'while' pauses every move, tests included") {
  Walk walk("var up = true var x = true step flip { up = !up } process p while up { if x { step a } }");
  CHECK(walk.take({"flip"}).enabled() == Lines{"flip"});
  CHECK(walk.take({"flip", "p.if", "flip"}).enabled() == Lines{"flip"});
  CHECK(walk.take({"flip"}).enabled() == Lines{"flip", "a"});
}

TEST_CASE("a write may fail at its place") {
  const std::string text = R"(
    var ready = false var written = false
    step prepare when !ready { ready = true }
    process p {
      step write when ready { written = true } or fault fails { step log }
      either { fault lost } or { timeout give_up after 5m }
    })";
  CHECK(Walk(text).take({"prepare"}).enabled() == Lines{"write"});
  Walk walk(text + "allow fails allow lost");
  CHECK(walk.enabled() == Lines{"prepare"});
  CHECK(walk.take({"prepare", "fails", "log"}).enabled() == Lines{"lost", "give_up"});
  CHECK(walk["written"] == "false");
  CHECK(named(walk.system.steps, "fails").kind == Step::Kind::Fault);
  CHECK(named(walk.system.steps, "give_up").kind == Step::Kind::Timeout);
}

TEST_CASE("references are compared, read, written and wired through") {
  Walk walk(R"(
    component Node {
      states Up, Down
      var pods: 0..3 = 0
      action add(n: int) { pods = pods + n }
      step reboot
      step stop: Up -> Down
    }
    component Kubelet(node: Node, spare: Node = none) {
      var restarts: 0..3 = 0
      def usable = node != none && node is Up && (spare == none || spare is Up)
      on node.reboot { restarts = restarts + 1 }
      on spare.reboot { restarts = 0 }
      node.stop needs false
    }
    nodes = [2]Node()
    var node in nodes = none
    var other in [nodes[1]] = nodes[1]
    kubelet = Kubelet(node)
    def same = node == other
    step bind(n in nodes) { node = n; node.add(2) }
    step clear { node.pods = 0 }
    step copy { other = node })");
  CHECK(walk.def("kubelet.usable") == 0);
  CHECK_THROWS_AS(walk.take({"clear"}), EvaluationError);
  walk.take({"bind(nodes[0])", "nodes[0].reboot", "nodes[1].reboot"});
  CHECK(Lines{walk["node"], walk["nodes[0].pods"], walk["nodes[1].pods"], walk["kubelet.restarts"]} ==
        Lines{"nodes[0]", "2", "0", "1"});
  CHECK((walk.def("kubelet.usable") == 1 && walk.def("same") == 0));
  CHECK_THROWS_WITH(walk.take({"nodes[0].stop"}), "nodes[0].stop is not enabled");
  CHECK_THROWS_AS(walk.take({"copy"}), EvaluationError);
  walk.take({"nodes[1].stop", "bind(nodes[1])", "copy", "clear"});
  CHECK(Lines{walk["other"], walk["nodes[0].pods"], walk["nodes[1].pods"]} == Lines{"nodes[1]", "2", "0"});
  CHECK((walk.def("kubelet.usable") == 0 && walk.def("same") == 1));
  const Type& type = walk.system.types[named(walk.system.variables, "other").type];
  CHECK(type.members == Lines{"nodes[1]", "none"});
  CHECK(walk.system.instances[type.targets.at(0)].name == "nodes[1]");
}

TEST_CASE("a reference that is reached through none is not none") {
  Walk walk(R"(
    component Link { var next in links = none }
    links = [2]Link()
    var head in links = none
    def ends = head.next == none
    step start { head = links[0] }
    step join { head.next = links[1]; head.next.next = head })");
  CHECK_THROWS_AS(walk.def("ends"), EvaluationError);
  CHECK(walk.take({"start"}).def("ends") == 1);
  CHECK(walk.take({"join"})["links[1].next"] == "links[0]");
}

TEST_CASE("arrays of variables take run-time indexes") {
  Walk walk(R"(
    var seen = [i: 3]i == 1
    var a: [3]0..3 = 0
    var grid = [2][2]false
    def marked = seen.count(s, s)
    def current = seen[a[0]]
    step chase { a[a[0]] = 2; grid[1][a[1]] = true }
    step leave { a[0] = 3 }
    step clear { for s in seen { s = false } })");
  walk.take({"chase"});
  CHECK(Lines{walk["a[0]"], walk["a[2]"], walk["grid[1][0]"], walk["grid[1][1]"]} ==
        Lines{"2", "0", "true", "false"});
  CHECK((walk.def("marked") == 1 && walk.def("current") == 0));
  CHECK(walk.take({"clear", "leave"}).def("marked") == 0);
  CHECK_THROWS_AS(walk.def("current"), EvaluationError);
  CHECK_THROWS_AS(walk.take({"chase"}), EvaluationError);
}

TEST_CASE("a def with parameters is named by its arguments") {
  const Walk walk(R"(
    component Node { var used: 0..3 = 2 }
    nodes = [2]Node()
    def fits(n: Node, k: int) = n.used + k <= 3
    step place(n in nodes, k in 1..2) when fits(n, k) && fits(k: 1, n: n))");
  CHECK(walk.enabled() == Lines{"place(nodes[0], 1)", "place(nodes[1], 1)"});
  CHECK(names_of(walk.system.definitions) ==
        Lines{"fits(nodes[0], 1)", "fits(nodes[0], 2)", "fits(nodes[1], 1)", "fits(nodes[1], 2)"});
}

TEST_CASE("'oneof' gives several initial values") {
  const System system = lowered("enum P { A, B, C } var p: P = oneof(C, A, C) var on = oneof(true, false)");
  CHECK(named(system.variables, "p").initial == std::vector<Value>{2, 0});
  CHECK(named(system.variables, "on").initial == std::vector<Value>{1, 0});
}

TEST_CASE("only the first step of a remedy process is the remedy") {
  Walk walk("/// Restart it.\nremedy process bounce { step stop step start }");
  CHECK(named(walk.system.steps, "bounce").kind == Step::Kind::Remedy);
  CHECK(named(walk.system.steps, "bounce").description == "Restart it.");
  CHECK(named(walk.system.steps, "start").kind == Step::Kind::Ordinary);
  CHECK(walk.enabled() == Lines{"bounce"});
  CHECK(walk.take({"bounce"}).enabled() == Lines{"start"});
}

TEST_CASE("descriptions are filled in with constants and instances") {
  const System system = lowered(R"(
    component Node { }
    component Pod(node: Node, space: string, grace: duration, live: bool) {
      /// In {space}, {live}.
      var on = true
      /// kubectl -n {space} delete {self} on {node} after {grace} {live} {on} -p '{"a":{}}' {
      remedy delete
    }
    node = Node()
    pods = [1]Pod(node, "kmm", 90s, pods[0].on))");
  CHECK(named(system.steps, "pods[0].delete").description ==
        R"(kubectl -n kmm delete PODS_0 on NODE after 1m30s {live} {on} -p '{"a":{}}' {)");
  CHECK(named(system.variables, "pods[0].on").description == "In kmm, {live}.");
}

TEST_CASE("a spec may use the names of built-ins for its own") {
  const Walk walk("var none = true var self = false def len = 2 def oneof = none && !self && len == 2");
  CHECK(walk.def("oneof") == 1);
}

TEST_CASE("every example in the language reference lowers") {
  const std::string page = syntax::read_spec_file("docs/language.md");
  const std::string opening = "```uw\n";
  int examples = 0;
  for (std::size_t at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    const Spec spec = Spec::from_text("example.uw", page.substr(at, page.find("```", at) - at));
    const Lines scenarios = spec.scenarios();
    CHECK_FALSE(spec.lower(scenarios.empty() ? std::nullopt : std::optional(scenarios[0])).steps.empty());
    ++examples;
  }
  CHECK(examples >= 10);
}

}  // namespace unwedge
