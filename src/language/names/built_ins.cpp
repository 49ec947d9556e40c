#include "language/names/built_ins.h"

#include <fmt/core.h>

#include <algorithm>

namespace unwedge::names {

std::string Distribution::usage() const {
  return fmt::format("write {}({}{}{})", name, first, second.empty() ? "" : ", ", second);
}

const Distribution* find_distribution(std::string_view name) {
  const auto known = std::ranges::find(kDistributions, name, &Distribution::name);
  return known != kDistributions.end() ? &*known : nullptr;
}

AuditParameters parameters_of(syntax::Audit::Form form) {
  switch (form) {
    case syntax::Audit::Form::Object:
      return {{"resource", "name", "namespace", "where"}, 2};
    case syntax::Audit::Form::Presence:
      return {{"object", "where"}, 1};
    case syntax::Audit::Form::Field:
      return {{"object", "shows"}, 2};
    case syntax::Audit::Form::Write:
      return {{"object", "verb", "subresource", "by", "controller", "shows"}, 0};
    case syntax::Audit::Form::Calls:
      return {{"plugin", "subject", "node"}, 1};
    case syntax::Audit::Form::Call:
      return {{"method", "instance", "again"}, 1};
    case syntax::Audit::Form::Answer:
      return {{"object", "verb", "subresource", "by", "controller", "shows", "code", "lag", "via"}, 1};
    case syntax::Audit::Form::Refusal:
      break;
  }
  return {{"object", "verb", "subresource", "by", "controller", "shows", "code", "lag"}, 1};
}

}  // namespace unwedge::names
