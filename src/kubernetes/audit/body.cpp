#include "kubernetes/audit/body.h"

#include <algorithm>

#include "kubernetes/audit/pattern.h"

namespace unwedge::kubernetes::audit {
namespace {

class BodyJudge {
 public:
  explicit BodyJudge(const Body& body) : bound_{&body} {}

  std::optional<bool> judge(const BodyTest& test) {
    switch (test.kind) {
      case Test::Constant:
        return test.text == "true";
      case Test::Not: {
        const std::optional<bool> inner = judge(test.operands[0]);
        return inner ? std::optional(!*inner) : std::nullopt;
      }
      case Test::And:
      case Test::Or:
        return decided_by(test.kind == Test::Or, test.operands,
                          [&](const BodyTest& part) { return judge(part); });
      case Test::Equal:
        return are_equal(test.operands[0], test.operands[1]);
      case Test::Bound:
      case Test::Member:
      case Test::Has:
      case Test::Matches:
      case Test::Exists:
        break;
    }
    return judge_field(test, find(test.operands[0]));
  }

 private:
  using Test = BodyTest::Kind;

  template <class Items, class Judge>
  static std::optional<bool> decided_by(bool decisive, const Items& items, Judge judge_item) {
    bool is_known = true;
    for (const auto& item : items) {
      const std::optional<bool> outcome = judge_item(item);
      if (outcome == decisive) return decisive;
      is_known = is_known && outcome.has_value();
    }
    return is_known ? std::optional(!decisive) : std::nullopt;
  }

  const Body& find(const BodyTest& path) const {
    return path.kind == Test::Bound ? *bound_[path.level] : find(path.operands[0])[path.text];
  }

  std::optional<bool> are_equal(const BodyTest& left, const BodyTest& right) const {
    const Body left_constant{Body::Kind::Scalar, left.text};
    const Body right_constant{Body::Kind::Scalar, right.text};
    const Body& a = left.kind == Test::Constant ? left_constant : find(left);
    const Body& b = right.kind == Test::Constant ? right_constant : find(right);
    if (!a.is_known() || !b.is_known()) return std::nullopt;
    return a.kind == Body::Kind::Scalar && b.kind == Body::Kind::Scalar && a.text == b.text;
  }

  std::optional<bool> judge_field(const BodyTest& test, const Body& field) {
    if (!field.is_known()) return std::nullopt;
    if (test.kind == Test::Has) return field.has_content();
    if (test.kind == Test::Matches) return field.kind == Body::Kind::Scalar && matches(test.text, field.text);
    return decided_by(true, field.items, [&](const Body& item) {
      const Body key{Body::Kind::Scalar, item.key};
      bound_.push_back(field.kind == Body::Kind::Map ? &key : &item);
      const std::optional<bool> outcome = judge(test.operands[1]);
      bound_.pop_back();
      return outcome;
    });
  }

  std::vector<const Body*> bound_;
};

}  // namespace

const Body& Body::operator[](std::string_view member) const {
  static const Body absent;
  static const Body unknown{Kind::Unknown};
  const auto found = kind == Kind::Map ? std::ranges::find(items, member, &Body::key) : items.end();
  if (found != items.end()) return *found;
  return is_partial || !is_known() ? unknown : absent;
}

Body& Body::at(std::string_view member) {
  if (kind != Kind::Map) *this = {.kind = Kind::Map, .key = key, .is_partial = !is_known()};
  const auto found = std::ranges::find(items, member, &Body::key);
  if (found != items.end()) return *found;
  items.push_back({.kind = is_partial ? Kind::Unknown : Kind::Absent, .key = std::string(member)});
  return items.back();
}

void Body::set(std::string_view member, Body value) {
  value.key = member;
  at(member) = std::move(value);
}

std::optional<bool> passes(const BodyTest& test, const Body& body) {
  return BodyJudge(body).judge(test);
}

}  // namespace unwedge::kubernetes::audit
