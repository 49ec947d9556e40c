#include "support/catch.h"
#include "system/walk.h"

namespace unwedge {

using namespace std::chrono_literals;

TEST_CASE("two-phase commit has its published number of states") {
  CHECK(Walk(R"(
    component Coordinator(members: []Manager) {
      states Deciding, Committed, Aborted
      step hear(m in members) when state == Deciding && m.sent { m.counted = true }
      step commit: Deciding -> Committed when members.all(m, m.counted)
      step abort: Deciding -> Aborted
    }
    component Manager(coordinator: Coordinator) {
      states Working, Prepared, Committed, Aborted
      var sent = false
      var counted = false
      step prepare: Working -> Prepared { sent = true }
      step give_up: Working -> Aborted
      step commit when coordinator is Committed { state = Committed }
      step abort when coordinator is Aborted { state = Aborted }
    }
    coordinator = Coordinator(members)
    members = [3]Manager(coordinator))")
            .reachable_states() == 288);
}

TEST_CASE("tables are in declaration order, whatever is needed first") {
  const System system = lowered(R"(
    scenario s { var last = true; step late }
    def early = later && b.inner.x
    a = Outer(b.inner.x || later)
    var between = false
    b = Outer(early)
    component Outer(p: bool) { step one; inner = Inner(); var y = true; step two(i in 0..1) }
    component Inner { var x = false; def d = !x; process run { step go } }
    def later = between)",
                                {}, "s");
  CHECK(names_of(system.instances) == Lines{"", "a", "a.inner", "b", "b.inner"});
  CHECK(names_of(system.variables) ==
        Lines{"a.inner.x", "a.inner.run", "a.y", "between", "b.inner.x", "b.inner.run", "b.y", "last"});
  CHECK(names_of(system.definitions) == Lines{"early", "a.inner.d", "b.inner.d", "later"});
  CHECK(names_of(system.steps) == Lines{"a.one", "a.inner.go", "a.two(0)", "a.two(1)", "b.one", "b.inner.go",
                                        "b.two(0)", "b.two(1)", "late"});
  CHECK(system.instances[named(system.variables, "b.inner.x").instance].name == "b.inner");
  CHECK(system.instances[named(system.instances, "b.inner").instance].name == "b");
  CHECK(named(system.steps, "late").from_scenario);
  CHECK_FALSE(named(system.steps, "a.one").from_scenario);
}

TEST_CASE("operators have Go's precedence and meaning") {
  const auto [expression, value] = GENERATE(table<std::string, Value>({{"1 + n * 2", -13},
                                                                       {"n / 2", -3},
                                                                       {"n % 4", -3},
                                                                       {"-n - 1 - 1", 5},
                                                                       {"n > -7 || n >= -7 && n != 0", 1},
                                                                       {"!(n <= -8) == true", 1},
                                                                       {"n < 0 ? 1 : n == 0 ? 2 : 3", 1},
                                                                       {"p is B | C", 1},
                                                                       {"p is not B", 0},
                                                                       {"B == p", 1},
                                                                       {"p == P.B", 1},
                                                                       {"(n < 0 ? A : B) == p", 0},
                                                                       {"(n > 0 ? A : p) == B", 1},
                                                                       {"(0..9).count(i, i + n > 0)", 2},
                                                                       {"[].all(x, false)", 1},
                                                                       {"2 * 45s == 1m30s && 1s / 2 < 1s", 1},
                                                                       {"len([1, 2])", 2}}));
  INFO(expression);
  CHECK(Walk("enum P { A, B, C } enum Q { B, A } var p: P = B var n: -9..9 = -7 def d = " + expression)
            .def("d") == value);
}

TEST_CASE("a guard has one conjunct for each part, in the form that reports rely on") {
  const System system = lowered(R"(
    states A, B, C
    var x = false
    def ready = x
    step s: A | B -> C when ready && (x && true) && (x || state is C) after 1s..1m
    s needs !x
    step never when 1 > 2)");
  const Step& step = named(system.steps, "s");
  Lines texts;
  std::vector<Op> ops;
  for (const Conjunct& conjunct : step.guard) {
    texts.emplace_back(system.sources->text(conjunct.span));
    ops.push_back(system.expressions[conjunct.condition].op);
  }
  CHECK(texts == Lines{"A | B", "ready", "x", "(x || state is C)", "!x"});
  CHECK(ops == std::vector{Op::Or, Op::Named, Op::Variable, Op::Or, Op::Not});
  CHECK(step.guard.front().origin == Conjunct::Origin::From);
  CHECK(step.guard.back().origin == Conjunct::Origin::Needs);
  CHECK(step.delay == Delay{1s, 1min});
  CHECK(system.expressions.constant_value(named(system.steps, "never").guard.at(0).condition) == 0);
}

TEST_CASE("what constants make dead is no error") {
  const Walk walk(R"(
    option n = 0
    def share = n == 0 ? 0 : 10 / n
    if n > 0 { var extra = false; step more } else { var other = true }
    if other || true { step kept }
    more needs extra
    def uses_extra = n > 0 && extra
    component Node(i: int) {
      states Up, Drained
      step drain: Up -> Drained when i == 0 || nodes[i - 1] is Drained
      step push when i > 0 && nodes[i - 1] is Up { nodes[i - 1].state = Drained }
    }
    nodes = [i: 2]Node(i))");
  CHECK(walk.enabled() == Lines{"kept", "nodes[0].drain", "nodes[1].push"});
  CHECK(walk.def("share") == 0);
}

TEST_CASE("arguments are live, and take their type from the parameter") {
  Walk walk(R"(
    enum Mode { Off, On }
    enum Other { On, Off }
    component C(mode: Mode, size: int = 1, twice: int = 2 * size) {
      var n: 0..twice = twice
      step s when mode == On
    }
    var flag = false
    step flip { flag = true }
    a = C(flag ? On : Off)
    b = C(size: 3, mode: On))");
  CHECK(walk.enabled() == Lines{"flip", "b.s"});
  CHECK(walk.take({"flip"}).enabled() == Lines{"flip", "a.s", "b.s"});
  CHECK(walk["b.n"] == "6");
}

TEST_CASE("mistakes that depend on the state wait for run time") {
  Walk walk("var n: 0..1 = 0 step over { n = 2 } step divide { n = 1 / 0 } step fine { n = 1 }");
  CHECK_THROWS_WITH(walk.take({"over"}), "n would become 2, outside its range 0..1");
  CHECK_THROWS_WITH(walk.take({"divide"}), "division by zero");
  CHECK(walk.take({"fine"})["n"] == "1");
}

TEST_CASE("effects run in order, and 'on' blocks do not see each other") {
  Walk walk(R"(
    states A, B
    var a: 0..9 = 0 var b: 0..9 = 0 var c: 0..9 = 0 var same = false
    step s: A -> B { if state == B { a = 1 } else { a = 5 }; for i in 1..2 { a = a + i } }
    on s { b = a; same = true }
    on s { c = b + 1; same = true })");
  walk.take({"s"});
  CHECK(Lines{walk["a"], walk["b"], walk["c"], walk["same"]} == Lines{"4", "4", "1", "true"});
}

TEST_CASE("wiring reaches every element and every step of a name") {
  Walk walk(R"(
    component Pod { step exit; step exit }
    component Node { var idle = false; pods = [2]Pod(); step rest { idle = true } }
    nodes = [2]Node()
    var exits: 0..9 = 0
    for n in nodes { n.pods.exit needs n.idle; invariant calm: !n.idle }
    on nodes.pods[1].exit { exits = exits + 1 })");
  CHECK(walk.enabled() == Lines{"nodes[0].rest", "nodes[1].rest"});
  CHECK(walk.take({"nodes[1].rest"}).enabled().size() == 6);
  CHECK(walk.take({"nodes[1].pods[0].exit", "nodes[1].pods[1].exit"})["exits"] == "1");
  CHECK(names_of(walk.system.properties) == Lines{"calm(nodes[0])", "calm(nodes[1])"});
}

TEST_CASE("an 'allow' is one budget, and a scenario's replaces the file's") {
  const std::string text = R"(
    component Node { fault reboot; fault burn }
    nodes = [2]Node()
    allow nodes.reboot max 2
    scenario more { allow nodes.reboot max 5 }
    scenario one_spared { allow nodes[0].reboot max 0 })";
  Walk walk(text);
  CHECK(walk.take({"nodes[0].reboot"}).enabled() == Lines{"nodes[0].reboot", "nodes[1].reboot"});
  CHECK(walk.take({"nodes[1].reboot"}).enabled().empty());
  CHECK(named(walk.system.steps, "nodes[0].burn").kind == Step::Kind::DormantFault);

  const System more = lowered(text, {}, "more");
  REQUIRE(more.variables.size() == 1);
  CHECK(more.variables[VariableId(0)].role == Variable::Role::Budget);
  CHECK(more.variables[VariableId(0)].range == Range{0, 5});
  const System spared = lowered(text, {}, "one_spared");
  CHECK(named(spared.steps, "nodes[0].reboot").kind == Step::Kind::DormantFault);
  CHECK(named(spared.steps, "nodes[1].reboot").kind == Step::Kind::Fault);
}

TEST_CASE("a process moves by steps and tests, and by nothing else") {
  Walk walk(R"(
    var x = false
    def finished = p.done
    def never = endless.done
    process p {
      loop {
        either { step set { x = true } step then } or { step skip }
        if !x // Not yet.
           && true { continue }
        if true { break }
      }
      step last
    }
    process endless { loop { step wait when false } })");
  CHECK(walk.enabled() == Lines{"set", "skip"});
  CHECK(walk.take({"skip", "p.if", "set"}).enabled() == Lines{"then"});
  CHECK(walk.take({"then", "p.if"}).def("finished") == 0);
  CHECK(walk.take({"last"}).def("finished") == 1);
  CHECK(walk.enabled().empty());
  CHECK(walk.system.expressions.constant_value(named(walk.system.definitions, "never").body) == 0);
  const Step& test = named(walk.system.steps, "p.if");
  CHECK((test.kind == Step::Kind::Branch && test.branch_outcome && test.guard.size() == 2));
  CHECK(test.description == "!x && true");
}

TEST_CASE("processes may wait for each other's ends") {
  Walk walk(
      "process a { if b.done { step late } } process b { if a.done { step late } } process empty { } def d = "
      "empty.done");
  CHECK(walk.take({"a.if", "b.if"}).enabled() == Lines{"late"});
  CHECK(walk.def("d") == 1);
}

TEST_CASE("'restart' wins over the step's own move") {
  Walk walk("var n: 0..3 = 0 process p { step a { n = n + 1 } step b { if n < 2 { restart p } } step c }");
  CHECK(walk.take({"a", "b"}).enabled() == Lines{"a"});
  CHECK(walk.take({"a", "b"}).enabled() == Lines{"c"});
}

TEST_CASE("options, scenarios and expectations") {
  const Spec spec = Spec::from_text("t.uw", R"(
    enum Fix { None, Reorder }
    option fix: Fix = None
    option n = 1
    option poll = 30s
    option space = "default"
    default after 0s..poll
    expect ok with n = 2
    component Pod { step exit }
    pods = [n]Pod()
    /// The first.
    scenario a { fairness weak; default after 2 * poll; goal g: true; expect deadlock of g at pods.exit }
    if n > 1 { scenario b { expect livelock of late with n = 3; if n == 3 { goal late: true } } })");
  CHECK(spec.scenarios() == Lines{"a"});
  CHECK(spec.scenarios({{"n", "2"}}) == Lines{"a", "b"});
  const System a = spec.lower(
      "a", {{"n", "5"}, {"elsewhere", "1"}, {"n", "2"}, {"fix", "None"}, {"poll", "45s"}, {"space", "kmm"}});
  Lines options;
  for (const Option& option : a.options) options.push_back(option.value + (option.is_default ? "" : "!"));
  CHECK(options == Lines{"None", "2!", "45s!", "kmm!"});
  CHECK((a.weak_fairness && a.description == "The first." && a.default_delay == Delay{90s, 90s}));
  REQUIRE(a.expectations.size() == 2);
  CHECK(a.expectations[0].settings.at(0).value == "2");
  CHECK((a.expectations[1].verdict == Verdict::Deadlock && a.expectations[1].property == "g"));
  CHECK(a.expectations[1].blocked_step->path == "pods.exit");
  CHECK(a.expectations[1].blocked_step->steps == std::vector{StepId(0), StepId(1)});
  const System b = spec.lower("b", {{"n", "2"}});
  CHECK((!b.weak_fairness && b.default_delay == Delay{0s, 30s}));
  CHECK(names_of(spec.lower("b", b.expectations[1].settings).properties) == Lines{"late"});
}

TEST_CASE("an import adds its members in place, without scenarios and expectations") {
  const Spec spec = Spec::from_text("tests/system/t.uw", R"(
    step before
    if true { import "imported.uw" }
    step after
    import "../system/imported.uw")");
  const System system = spec.lower(std::nullopt);
  CHECK(names_of(system.steps) == Lines{"before", "imported", "after"});
  CHECK(system.expectations.empty());
  CHECK(spec.scenarios().empty());
}

TEST_CASE("a fleet shares its quantifiers, and no more than it may") {
  // Written out for each machine, these would be 50 million terms, which is past the limit.
  const System system = lowered(R"(
    component Machine(fleet: []Machine, may: bool) {
      var up = true
      step stop when may && fleet.all(m, m.up) { up = false }
    }
    fleet = [5000]Machine(fleet, fleet.count(m, !m.up) < 2))");
  CHECK(system.expressions.size() < 15'000);

  const Walk walk(R"(
    component C(i: int) {
      var n: 0..2 = i
      def below = all.count(c, c.n < n)
      def before = all.count(c, c.i < i)
      def mine = all.count(c, c == self && c.n == 2)
    }
    all = [i: 3]C(i))");
  CHECK(std::vector{walk.def("all[0].below"), walk.def("all[2].below"), walk.def("all[1].before"),
                    walk.def("all[0].mine"), walk.def("all[2].mine")} == std::vector<Value>{0, 2, 1, 0, 1});
}

}  // namespace unwedge
