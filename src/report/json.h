#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "report/result.h"

namespace unwedge::report {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

Json nullable(const std::optional<std::string>& text);
Json json_of(const Result& result);
Json json_of(const std::vector<Binding>& bindings);
Json json_of(const std::vector<Warning>& warnings);
Json json_of(const std::vector<Diagnostic>& errors);
/// Indented, with a line end. Broken UTF-8 in the user's text is replaced.
std::string dump(const Json& json);

std::string render_json(const CheckReport& report);
std::string render_json(const TestReport& report);

}  // namespace unwedge::report
