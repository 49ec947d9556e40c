#include "kubernetes/relations/selector.h"

#include <fmt/format.h>

#include <algorithm>

namespace unwedge::kubernetes {

Selector Selector::from_pairs(const Node& pairs) {
  Selector selector;
  for (const Node& pair : pairs.entries())
    selector.requirements.push_back({.key = pair.key, .values = {pair.text}});
  return selector;
}

Selector Selector::from(const Node& selector) {
  Selector parsed = from_pairs(selector["matchLabels"]);
  for (const Node& expression : selector["matchExpressions"].items()) {
    const std::string& operation = expression["operator"].text;
    parsed.requirements.push_back(
        {expression["key"].text, operation == "NotIn" || operation == "DoesNotExist",
         operation == "Exists" || operation == "DoesNotExist", expression["values"].strings()});
  }
  return parsed;
}

bool Selector::matches(const Labels& labels) const {
  return std::ranges::all_of(requirements, [&](const Requirement& requirement) {
    const auto label = labels.find(requirement.key);
    const bool has = label != labels.end() &&
                     (requirement.any_value || std::ranges::count(requirement.values, label->second) > 0);
    return has != requirement.negated;
  });
}

std::vector<std::string> Selector::anchors() const {
  const auto positive = std::ranges::find(requirements, false, &Requirement::negated);
  return positive == requirements.end() ? std::vector<std::string>() : terms_of(*positive);
}

std::string Selector::text() const {
  std::vector<std::string> parts;
  for (const auto& [key, negated, any_value, values] : requirements) {
    if (any_value) {
      parts.push_back((negated ? "!" : "") + key);
    } else if (values.size() == 1) {
      parts.push_back(key + (negated ? "!=" : "=") + values[0]);
    } else {
      parts.push_back(fmt::format("{} {} ({})", key, negated ? "notin" : "in", fmt::join(values, ",")));
    }
  }
  return fmt::format("{}", fmt::join(parts, ","));
}

std::vector<std::string> label_terms(const Labels& labels) {
  std::vector<std::string> terms;
  for (const auto& [key, value] : labels) {
    terms.push_back(key);
    terms.push_back(fmt::format("{}={}", key, value));
  }
  return terms;
}

std::vector<std::string> terms_of(const Selector::Requirement& requirement) {
  if (requirement.any_value) return {requirement.key};
  std::vector<std::string> terms;
  terms.reserve(requirement.values.size());
  for (const std::string& value : requirement.values) terms.push_back(requirement.key + "=" + value);
  return terms;
}

}  // namespace unwedge::kubernetes
