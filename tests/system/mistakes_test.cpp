#include "base/diagnostic.h"
#include "support/catch.h"
#include "system/walk.h"

namespace unwedge {
namespace {

/// "[underlined text] code: message (hint)" for each mistake, one to a line.
std::string mistakes(const std::string& text, const std::vector<Setting>& settings = {},
                     const std::optional<std::string>& scenario = std::nullopt) {
  std::string found;
  try {
    lowered(text, settings, scenario);
  } catch (const InputError& error) {
    for (const Diagnostic& each : error.diagnostics()) {
      if (!found.empty()) found += "\n";
      if (each.location) found += "[" + each.line_text.substr(each.location->column - 1, each.width) + "] ";
      found += each.code + ": " + each.message + (each.hint.empty() ? "" : " (" + each.hint + ")");
    }
  }
  return found;
}

void check_all(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [text, expected] : cases) {
    INFO(text.substr(0, 200));
    CHECK(mistakes(text) == expected);
  }
}

/// `def d0 = x`, and a chain of defs on it that is declared upwards or downwards.
std::string def_chain(int length, bool is_upwards) {
  std::string text = "var x = true def d0 = x\n";
  for (int i = 1; i <= length; ++i) {
    const int link = is_upwards ? i : length + 1 - i;
    text += "def d" + std::to_string(link) + " = d" + std::to_string(link - 1) + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("mistakes in delays") {
  check_all({
      {"step s after normal(1s)",
       "[normal(1s)] argument-count: normal needs its 'stddev' (write normal(mean, stddev))"},
      {"step s after exponential(1s, 2s)",
       "[2s] argument-count: this is one argument too many (write exponential(mean))"},
      {"step s after exponential(rate: 1s)",
       "[rate: 1s] unknown-argument: exponential has no parameter 'rate' (write exponential(mean))"},
      {"step s after backoff(0s, 1s)", "[backoff(0s, 1s)] out-of-range: the 'min' of backoff cannot be 0s"},
      {"step s after backoff(2s, 1s)", "[backoff(2s, 1s)] out-of-range: this delay ends before it begins"},
      {"step s after lognormal(2s, 1s)",
       "[lognormal(2s, 1s)] out-of-range: the 99th percentile cannot be less than the median"},
      {"step s after poisson(1s)",
       "[poisson] unknown-name: there is no distribution or def 'poisson' (write a range such as 1s..30s, or "
       "call exponential, normal, lognormal or backoff)"},
      {"fault f allow f every 0s", "[0s] out-of-range: 'every' cannot be 0s"},
      {"step s; s after 1s; s after 2s",
       "[s] conflicting-delays: s is given two delays (the other is at t.uw:1:17)"},
      {"component C { step s } cs = [2]C() var c in cs = none; c.s after 1s",
       "[c.s] not-constant: a delay cannot be set through a reference (name the instances that it may refer "
       "to)"},
  });
}

TEST_CASE("a mistake is shown with its line, once for all instances") {
  CHECK_THROWS_WITH(
      lowered(
          "component Node {\n  var ready = true\n  step s when redy { ready = 1 }\n}\nnodes = [50]Node()"),
      "t.uw:3:15: error: unknown name 'redy'\n"
      "  3 |   step s when redy { ready = 1 }\n"
      "    |               ^~~~\n"
      "  hint: did you mean 'ready'?\n"
      "t.uw:3:30: error: expected a bool, found an int\n"
      "  3 |   step s when redy { ready = 1 }\n"
      "    |                              ^\n");
}

TEST_CASE("unknown names get a suggestion, and cause no other mistakes") {
  check_all({
      {"component Node { var on = true step s } n = Nod() goal g: n.on n.s needs true",
       "[Nod] unknown-type: there is no component or enum 'Nod' (did you mean 'Node'?)"},
      {"component N { var ready = true } n = N() goal g: n.raedy",
       "[raedy] unknown-member: N has no member 'raedy' (did you mean 'ready'?)"},
      {"component N { states Up, Gone } n = N() goal g: n is Gon",
       "[Gon] unknown-name: 'Gon' is not a member of N.state (did you mean 'Gone'?)"},
      {"enum E { Up, Gone } var e: E = Sideways",
       "[Sideways] unknown-name: 'Sideways' is not a member of E (its members are Up, Gone)"},
      {"component N(size: int) { } n = N(sise: 1)",
       "[sise] unknown-argument: N has no parameter 'sise' (did you mean 'size'?)"},
      {"component N { step exit } n = [2]N() n.exti needs true",
       "[exti] unknown-step: N has no step 'exti' (did you mean 'exit'?)"},
      {"reconciler r { } wake needs true",
       "[wake] unknown-step: there is no step 'wake' (did you mean 'r.wake'?)"},
      {"var ready = true goal g: true || redy",
       "[redy] unknown-name: unknown name 'redy' (did you mean 'ready'?)"},
      {"if false { var x = true } goal g: x",
       "[x] left-out: 'x' is declared in an 'if' that these options leave out"},
      {"if nope { var x = true step s } goal g: x s needs x",
       "[nope] unknown-name: unknown name 'nope' (did you mean 'none'?)"},
      {"process p { loop { do missing() } } step_of_it needs true",
       "[missing] unknown-name: unknown name 'missing'"},
      {"component N(unused: bool) { } n = N(missing)", "[missing] unknown-name: unknown name 'missing'"},
  });
}

TEST_CASE("types are distinct") {
  check_all({
      {"goal g: 1", "[1] type-mismatch: expected a bool, found an int"},
      {"goal g: true || 1", "[1] type-mismatch: expected a bool, found an int"},
      {"def d = true + 1", "[true] type-mismatch: expected an int, found a bool"},
      {"def d = 1s + 1", "[1] type-mismatch: expected a duration, found an int (give it a unit, as in 30s)"},
      {"component A { states X } component B { states X } a = A() b = B() goal g: a.state == b.state",
       "[b.state] type-mismatch: expected a value of A.state, found a value of B.state"},
      {"component A { } component B(a: A) { } b = B(b)",
       "[b] type-mismatch: expected an instance of A, found an instance of B"},
      {"component A(all: []A) { } a = A(a)", "[a] type-mismatch: expected an array, found an instance of A"},
      {"var x = true goal g: x is A",
       "[x] type-mismatch: expected an instance or an enum value, found a bool"},
      {"var x = true step s { restart x }", "[x] type-mismatch: expected a process, found a bool"},
      {"var n = 0", "[0] missing-range: an int variable needs a range (write it as in 'var n: 0..3 = 0')"},
      {"var d = 1s", "[1s] type-mismatch: a variable cannot hold a duration"},
      {"step s: A -> B",
       "[A] no-states: this step moves between states, but none are declared here (add a line such as "
       "'states Idle, Busy')"},
      {"component A(x: int) { } a = A()", "[A()] argument-count: A needs an argument for 'x'"},
      {"component A(x: int) { } a = A(1, 2)", "[2] argument-count: too many arguments: A takes 1"},
      {"component A(x: int) { } a = A(1, x: 2)", "[x: 2] argument-count: 'x' is given twice"},
  });
}

TEST_CASE("circles are shown as chains") {
  check_all({
      {"def a = b def b = c def c = a", "[a] circular: 'a' depends on itself: a -> b -> c -> a"},
      {"option a = b option b = a", "[a] circular: 'a' depends on itself: a -> b -> a"},
      {"component C(p: bool) { } x = C(y.p) y = C(x.p)",
       "[p] circular: 'p' depends on itself: x.p -> y.p -> x.p"},
      {"component A { b = B() } component B { a = [2]A() } a = A()",
       "[A] circular: A contains itself: A -> B -> A"},
      {"if a { def a = true }", "[a] circular: this condition depends on a name that it guards"},
      {"def f(n: int) = f(n + 1) goal g: f(0)", "[f(n + 1)] circular: 'f' depends on itself: f -> f"},
      {"sequence s { step a do s() } process p { do s() }", "[s()] circular: 's' depends on itself: s -> s"},
      {"action a() { a() } step s { a() }", "[a()] circular: 'a' depends on itself: a -> a"},
  });
}

TEST_CASE("names must be unique and unambiguous") {
  const std::string ambiguous =
      "[Up] ambiguous-name: 'Up' is both a value and a member of E (rename one of them)";
  check_all({
      {"var x = true def x = 1 goal g: x",
       "[x] duplicate-name: 'x' is declared twice (the other is at t.uw:1:5)"},
      {"component C(x: int) { var x = true } c = C(1)",
       "[x] duplicate-name: 'x' is declared twice (the other is at t.uw:1:13)"},
      {"enum E { A, A }", "[A] duplicate-name: 'A' is declared twice (the other is at t.uw:1:10)"},
      {"goal g: true invariant g: true",
       "[g] duplicate-name: 'g' is declared twice (the other is at t.uw:1:6)"},
      {"scenario s { } scenario s { }",
       "[s] duplicate-name: 's' is declared twice (the other is at t.uw:1:10)"},
      {"enum E { Up, Down } var e: E = Down var Up: E = Down goal g: e == Up", ambiguous},
      {"enum E { Up, Down } var e: E = Down var Up: E = Down goal g: Up == e", ambiguous},
      {"enum E { Up } enum F { Up } def d = Up",
       "[Up] ambiguous-name: 'Up' is a member of both E and F (give the type, or write F.Up)"},
  });
  CHECK(mistakes("var x = true scenario s { var x = true }", {}, "s") ==
        "[x] duplicate-name: 'x' is declared twice (the other is at t.uw:1:5)");
}

TEST_CASE("constants must be constant, and in range") {
  const std::string read_only =
      "' cannot be assigned (only a variable can be: not a parameter, an option, a def or a cache)";
  check_all({
      {"var x = true var y = x",
       "[x] not-constant: an initial value must be a constant, but this depends on 'x'"},
      {"var n: 0..1 = 0 component C { } c = [n]C()",
       "[n] not-constant: an array's size must be a constant, but this depends on 'n'"},
      {"var x = true if x { }",
       "[x] not-constant: an 'if' among members must be a constant, but this depends on 'x'"},
      {"var n: 0..1 = 2", "[2] out-of-range: 2 is outside the range 0..1"},
      {"var n: 1..0 = 0", "[1..0] out-of-range: the range 1..0 is empty"},
      {"var n: 0..1 = 1 / 0", "[1 / 0] division-by-zero: this divides by zero"},
      {"var a = [2]true goal g: a[2]", "[2] out-of-range: the index 2 is outside an array of 2"},
      {"step s after 2s..1s", "[1s] out-of-range: this delay ends before it begins"},
      {"var n: 0..2147483648 = 0 def d = n * n",
       "[n * n] overflow: this arithmetic can go past the limit of 2^61 - 1"},
      {"var x = true component C(p: bool) { step s { p = false } } c = C(x)",
       "[p] read-only: 'p" + read_only},
      {"var x = [2]true component C(p: []bool) { step s { p[0] = false } } c = C(x)",
       "[p[0]] read-only: 'p[0]" + read_only},
      {"var x = true cache c = x step s { c = false }", "[c] read-only: 'c" + read_only},
      {"component C { } a = C() b = C() var r in [a] = b",
       "[b] out-of-range: 'b' is not among the instances that this reference can hold"},
      {"component C(c: C = none) { def d = c.d } a = C()",
       "[d] always-none: 'd' is read through none (test it first, as in 'x != none && x.ready')"},
  });
}

TEST_CASE("processes and wiring must make sense") {
  const std::string empty_loop =
      "[loop] empty-loop: this loop can go round without taking a step (to wait for something, write 'step "
      "wait when condition')";
  check_all({
      {"process p { loop { } }", empty_loop},
      {"process p { loop { if false { step a } } }", empty_loop},
      {"process p { loop { continue step a } }", empty_loop},
      {"var x = true process p { loop { if x { break } } }", empty_loop},
      {"var x = true process p { loop { if x { step a } } }", ""},
      {"process p { break }",
       "[break] misplaced: 'break' can only stand in a 'loop' or a 'for' ('return' ends a process, a "
       "sequence or a reconciler's pass)"},
      {"var x = true process p { either { if x { step a } } or { } }",
       "[if] misplaced: each branch of 'either' must begin with a step\n[{] misplaced: each branch of "
       "'either' must begin with a step"},
      {"process p { fault f }",
       "[f] misplaced: a process cannot wait for a fault, which may never happen (write 'step ... or fault "
       "name', or begin a branch of 'either' with it)"},
      {"process p { requeue }",
       "[requeue] misplaced: 'requeue' can only stand in a reconciler or a controller"},
      {"var x = true step s on s { x = true } on s { x = false }",
       "[x = false] conflicting-writes: two 'on' blocks of s assign x, and not the same constant (the other "
       "is at t.uw:1:28)"},
      {"var x = true step s on s { x = !x } on s { x = !x }",
       "[x = !x] conflicting-writes: two 'on' blocks of s assign x, and not the same constant (the other is "
       "at t.uw:1:28)"},
      {"component N { fault f } n = [2]N() allow n.f allow n[1].f",
       "[n[1].f] overlapping-allow: n[1].f is allowed twice (the other 'allow' is at t.uw:1:42)"},
      {"step s allow s",
       "[s] not-a-fault: 's' is not a fault (only what is declared with 'fault' needs an 'allow')"},
      {"reconciler a { } reconciler b watches a.idle { }",
       "[a.idle] watched-queue: a reconciler cannot watch whether one is idle (watch the variables that the "
       "other one writes)"},
      {"var x = oneof(true, false) cache c = x",
       "[x] uncertain-cache: a cache cannot start equal to 'x', which starts as 'oneof' (give the variable "
       "one initial value, and let a first step choose the others)"},
  });
}

TEST_CASE("settings and expectations are checked") {
  const std::string text =
      "enum Fix { None, Reorder } option fix: Fix = None option n: 1..3 = 1 option on = true ";
  CHECK(mistakes(text, {{"fix", "Reoder"}, {"n", "4"}, {"on", "1"}}) ==
        "bad-setting: the option 'fix' takes None or Reorder, not 'Reoder' (did you mean 'Reorder'?)\n"
        "bad-setting: the option 'n' takes a whole number in 1..3, not '4'\n"
        "bad-setting: the option 'on' takes false or true, not '1'");
  CHECK(mistakes("scenario drain { }", {}, "drian") ==
        "unknown-scenario: t.uw has no scenario 'drian' (did you mean 'drain'?)");
  check_all({
      {text + "expect ok with fixx = None",
       "[fixx] unknown-option: there is no option 'fixx' (did you mean 'fix'?)"},
      {text + "expect ok with n = x",
       "[n = x] bad-setting: the option 'n' takes a whole number in 1..3, not 'x'"},
      {text + "goal drained: true expect ok of draind with n = 2",
       "[draind] unknown-property: there is no property 'draind' (did you mean 'drained'?)"},
      {"step exit expect deadlock at exti",
       "[exti] unknown-step: there is no step 'exti' (did you mean 'exit'?)"},
      {"if false { step exit } expect deadlock at exit",
       "[exit] unknown-step: there is no step 'exit' under these options"},
  });
}

TEST_CASE("a spec that is too large is refused, with the limit's name") {
  check_all({
      {"component C { } c = [100001]C()",
       "[100001] limit: this goes past the limit of 100000 elements in an array"},
      {"step s(i in 0..1000000000000)",
       "[0..1000000000000] limit: this goes past the limit of 100000 elements in an array"},
      {"component C { } component D { c = [100000]C() } d = [9]D()",
       "[[100000]C()] limit: this goes past the limit of 200000 instances"},
      {"var n: 0..2147483649 = 0",
       "[0..2147483649] limit: a variable's range must lie within the limit of -2^31..2^31"},
  });
  for (const bool is_upwards : {true, false}) {
    CHECK(mistakes(def_chain(200, is_upwards)).empty());
    CHECK(mistakes(def_chain(20'000, is_upwards))
              .ends_with("] limit: this goes past the limit of 1024 levels of depth, with defs and arguments "
                         "written out"));
  }
  CHECK(mistakes("def r = (0..999) step s { for a in r { for b in r { for c in r { } } } }")
            .ends_with("] limit: this goes past the limit of 30000000 terms in a spec that is written out"));
}

}  // namespace unwedge
