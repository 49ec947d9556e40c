#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/json.h"

namespace unwedge::report {

struct SarifRule {
  std::string id;
  std::string level;        ///< Of the result, and the rule's default if it has a description.
  std::string description;  ///< May be empty.
};

/// A log of SARIF 2.1.0 with one run.
class SarifLog {
 public:
  /// The result can be added to until the next is added.
  Json& add(const SarifRule& rule, std::string_view text, Json location);
  /// `base_ids` describes each uriBaseId that the locations have, and is null if they have none.
  std::string text(const Json& invocation, const Json& base_ids = nullptr) const;

 private:
  std::vector<SarifRule> rules_;
  Json results_ = Json::array();
};

Json sarif_message(std::string_view text);
Json sarif_location(const Location& where);
/// The message and the hint.
std::string sarif_sentence(const Diagnostic& error);

}  // namespace unwedge::report
