// A controller is held to the reconciler that one would write by hand, which copies every field as it wakes
// and takes each test as a step.

#include <fmt/core.h>

#include <array>
#include <random>

#include "support/catch.h"
#include "system/walk.h"

namespace unwedge {
namespace {

/// One body, in both forms.
struct TwoForms {
  std::string controller;
  std::string reconciler;

  TwoForms& operator+=(const TwoForms& more) {
    controller += more.controller;
    reconciler += more.reconciler;
    return *this;
  }
  TwoForms& operator+=(const std::string& text) { return *this += {text, text}; }
};

class BodyWriter {
 public:
  explicit BodyWriter(unsigned seed) : random_(seed) {}

  TwoForms block(int depth) {
    TwoForms body;
    for (int left = 1 + below(3); left > 0; --left)
      body += depth > 0 && below(2) == 0 ? test(depth) : write();
    if (depth < 2 && below(4) == 0) body += "return ";
    return body;
  }

  std::string watched() { return name(); }

 private:
  int below(int bound) { return std::uniform_int_distribution(0, bound - 1)(random_); }
  std::string name() { return std::array{"a.x", "a.y", "b.x"}[static_cast<std::size_t>(below(3))]; }
  static std::string copy_of(const std::string& field) { return {field[0], '_', field[2]}; }

  TwoForms value(bool may_be_live = true) {
    const std::string field = name();
    const std::string sign = below(2) == 0 ? "!" : "";
    if (may_be_live && below(6) == 0) return {sign + "live(" + field + ")", sign + field};
    return {sign + field, sign + copy_of(field)};
  }

  TwoForms test(int depth) {
    TwoForms text;
    (text += "if ") += value();
    if (below(2) == 0) (text += " && ") += value();
    ((text += " { ") += block(depth - 1)) += "} ";
    if (below(2) == 0) ((text += "else { ") += block(depth - 1)) += "} ";
    return text;
  }

  TwoForms write() {
    const std::string field = name();
    TwoForms text;
    (text += fmt::format("step s{} {{ {} = ", steps_++, field)) += value(false);
    text.reconciler += field[0] == 'a' ? "; a_x = a.x; a_y = a.y" : "; b_x = b.x";
    return text += " } ";
  }

  std::mt19937 random_;
  int steps_ = 0;
};

/// The values of the objects in each reachable state, and again with `true` where the system can rest.
std::set<std::pair<std::vector<Value>, bool>> outcomes_of(const std::string& text) {
  const System system = lowered(R"(
    component Object { var x of self = false; var y of self = false; action update() {} }
    a = Object()
    b = Object()
    var at: 0..3 = 0
    step first when at == 0 { at = 1; a.x = true }
    step second when at == 1 { at = 2; b.x = true }
    step third when at == 2 { at = 3; a.x = false; a.y = true }
    )" + text);
  std::set<State> seen;
  std::vector<State> open;
  for_each_initial_state(system, [&](const State& state) {
    open.push_back(state);
    return true;
  });
  std::set<std::pair<std::vector<Value>, bool>> outcomes;
  while (!open.empty()) {
    const State state = open.back();
    open.pop_back();
    bool rests = true;
    for (const Step& step : system.steps) {
      if (!step.is_own() || !guard_holds(system, step, state)) continue;
      rests = false;
      if (State next = successor(system, step, state); seen.insert(next).second)
        open.push_back(std::move(next));
    }
    const std::vector<Value> objects(state.begin(), state.begin() + 5);
    outcomes.emplace(objects, false);
    outcomes.emplace(objects, rests);
  }
  return outcomes;
}

}  // namespace

TEST_CASE("a random controller reaches what its hand-written form does, and rests where that does") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    BodyWriter writer(seed);
    const TwoForms body = writer.block(2);
    const std::string watched = writer.watched();
    INFO("seed " << seed << ": watches " << watched << " " << body.controller);
    CHECK(outcomes_of(fmt::format("controller c {{ watches {} {} }}", watched, body.controller)) ==
          outcomes_of(fmt::format(R"(
            cache seen_a {{ x = a.x; y = a.y }}
            cache seen_b {{ x = b.x }}
            reconciler r watches seen_{} {{ var a_x = false var a_y = false var b_x = false {} }}
            on r.wake {{ r.a_x = seen_a.x; r.a_y = seen_a.y; r.b_x = seen_b.x }})",
                                  watched, body.reconciler)));
  }
}

TEST_CASE("a pass keeps no copy of what only its first tests read") {
  const System system = lowered(R"(
    component Object { var x = false; var y = false; var z = false }
    a = Object()
    controller c { watches a.x if a.x { step s { a.z = true } if a.y { step t { a.z = false } } } })");
  CHECK(names_of(system.variables) ==
        Lines{"a.x", "a.y", "a.z", "c.running", "c", "c.queued", "c.copy.a.y", "c.cache.a.x", "c.cache.a.y"});
}

}  // namespace unwedge
