#include "commands/scan/questions/spec_builder.h"

#include <fmt/format.h>

#include <algorithm>

namespace unwedge::kubernetes {

std::pair<std::string, bool> SpecBuilder::instance(Part part) {
  const auto index = std::ranges::find(parts_, part) - parts_.begin();
  const bool is_new = index == std::ssize(parts_);
  if (is_new) parts_.push_back(std::move(part));
  return {fmt::format("_{}_", index), is_new};
}

std::string SpecBuilder::text() const {
  return import_lines(imports_) + body_;
}

std::string import_lines(const std::set<std::string>& imports) {
  std::string text;
  for (const std::string& file : imports) text += fmt::format("import \"{}\"\n", file);
  return text;
}

std::string list_of(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string any_of(const std::vector<std::string>& conditions) {
  if (std::ranges::count(conditions, "true") > 0) return "true";
  if (conditions.size() < 2) return conditions.empty() ? "false" : conditions[0];
  return fmt::format("({})", fmt::join(conditions, " || "));
}

std::string all_of(const std::vector<std::string>& conditions) {
  std::vector<std::string> open = conditions;
  std::erase(open, "true");
  return open.empty() ? "true" : fmt::format("{}", fmt::join(open, " && "));
}

}  // namespace unwedge::kubernetes
