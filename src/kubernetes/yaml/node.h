#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace unwedge::kubernetes {

/// A value of a YAML document, with aliases and merge keys written out. Looking up what is not there gives
/// a null node, so a path needs no test at each step.
struct Node {
  enum class Kind : std::uint8_t { Null, Scalar, Sequence, Mapping };

  Kind kind = Kind::Null;
  int line = 0;  ///< From 1. An entry of a mapping is where its key is.
  int column = 0;
  std::string key;
  std::string text;
  std::vector<Node> children;

  explicit operator bool() const { return kind != Kind::Null; }
  const Node& operator[](std::string_view name) const;
  /// Follows keys that are joined by dots.
  const Node& at(std::string_view path) const;
  Node* find(std::string_view name);

  /// Empty unless it is a sequence.
  std::span<const Node> items() const;
  /// Empty unless it is a mapping.
  std::span<const Node> entries() const;
  std::vector<std::string> strings() const;
  /// Whether it is a sequence with this text in it.
  bool lists(std::string_view wanted) const;
  std::string text_or(std::string_view fallback) const;

  // As Kubernetes reads them, which is YAML 1.1: `yes` and `on` are true, and 010 is eight.
  std::optional<bool> boolean() const;
  std::optional<std::int64_t> integer() const;
};

}  // namespace unwedge::kubernetes
