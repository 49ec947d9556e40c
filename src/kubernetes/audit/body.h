#pragma once

// What is known of a JSON document. Some writes are logged with only a part of their object, so a test has
// three outcomes. No text of a body ever leaves this folder, apart from an object's name.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "system/audit.h"

namespace unwedge::kubernetes::audit {

struct Body {
  enum class Kind { Absent, Unknown, Scalar, List, Map };

  Kind kind = Kind::Absent;
  std::string text;  ///< A scalar, without quotes.
  std::string key;   ///< Its name in the map that holds it.
  std::vector<Body> items;
  bool is_partial = false;  ///< A map whose other members are unknown.

  /// Absent or Unknown if there is no such member.
  const Body& operator[](std::string_view member) const;
  /// Makes the member if there is none.
  Body& at(std::string_view member);
  void set(std::string_view member, Body value);
  void set(std::string_view member, std::string scalar) { set(member, {Kind::Scalar, std::move(scalar)}); }

  friend bool operator==(const Body&, const Body&) = default;

  bool is_known() const { return kind != Kind::Unknown; }
  bool has_content() const { return kind == Kind::Scalar || !items.empty(); }
};

/// Nothing if it depends on what is unknown.
std::optional<bool> passes(const BodyTest& test, const Body& body);

}  // namespace unwedge::kubernetes::audit
