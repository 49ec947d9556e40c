#pragma once

#include <string>
#include <vector>

#include "kubernetes/objects/object.h"
#include "kubernetes/yaml/node.h"

namespace unwedge::kubernetes {

/// A label selector. One with no requirement matches everything.
struct Selector {
  struct Requirement {
    std::string key;
    bool negated = false;    ///< NotIn or DoesNotExist, which an absent label meets.
    bool any_value = false;  ///< Exists or DoesNotExist.
    std::vector<std::string> values;
  };

  std::vector<Requirement> requirements;

  /// From matchLabels and matchExpressions.
  static Selector from(const Node& selector);
  /// From plain pairs, as a Service has.
  static Selector from_pairs(const Node& pairs);

  bool matches(const Labels& labels) const;
  /// For an index: whatever it matches has one of these among its label_terms(). Empty if there are none.
  std::vector<std::string> anchors() const;
  /// As kubectl's --selector takes it.
  std::string text() const;
};

/// "key" and "key=value" for each label.
std::vector<std::string> label_terms(const Labels& labels);
std::vector<std::string> terms_of(const Selector::Requirement& requirement);

}  // namespace unwedge::kubernetes
