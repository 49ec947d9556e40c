#pragma once

#include <string>

#include "base/json.h"
#include "commands/check/result.h"
#include "commands/test/result.h"

namespace unwedge::report {

Json nullable(const std::optional<std::string>& text);
Json json_of(const CheckResult& result);
Json json_of(const std::vector<Binding>& bindings);
Json json_of(const std::vector<Warning>& warnings);
Json json_of(const std::vector<Diagnostic>& errors);
/// Indented, with a line end. Broken UTF-8 in the user's text is replaced.
std::string dump(const Json& json);

std::string render_json(const CheckReport& report);
std::string render_json(const TestReport& report);

}  // namespace unwedge::report
