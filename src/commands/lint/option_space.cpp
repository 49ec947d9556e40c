#include "commands/lint/option_space.h"

#include <algorithm>

#include "base/duration.h"

namespace unwedge::lint {
namespace {

constexpr std::size_t kMostCombinations = 256;

void add_neighbours(std::set<Value>& values, Value centre) {
  values.insert({centre - 1, centre, centre + 1});
}

std::set<std::string> values_of(const Option& option, const System& system, AnnotationsOf& annotations) {
  if (option.kind == Type::Kind::Boolean) return {"false", "true"};
  std::set<std::string> texts;
  if (option.kind == Type::Kind::Enumeration) {
    // An option does not keep its type. The members of a wrong one are refused, and dropped.
    for (const Type& type : system.types) {
      if (type.kind == Type::Kind::Enumeration && std::ranges::count(type.members, option.value) > 0)
        texts.insert(type.members.begin(), type.members.end());
    }
  }
  const bool is_integer = option.kind == Type::Kind::Integer;
  const std::optional<Value> duration = is_integer ? std::nullopt : parse_duration(option.value);
  const bool is_string = !is_integer && !duration && texts.empty();
  std::set<Value> numbers = {0};
  if (is_integer) add_neighbours(numbers, 0);
  if (is_integer || duration) add_neighbours(numbers, duration ? *duration : std::stoll(option.value));
  for (FileId file; file.index < system.sources->size(); ++file.index) {
    if (system.sources->is_built_in(file)) continue;
    const Annotations& literals = annotations(*system.sources, file);
    for (const Value literal : is_integer ? literals.integers : literals.durations)
      add_neighbours(numbers, literal);
    if (is_string) texts.insert(literals.strings.begin(), literals.strings.end());
  }
  for (const Value number : numbers) {
    if (is_integer) texts.insert(std::to_string(number));
    if (duration && number >= 0) texts.insert(duration_text(number));
  }
  if (is_string) texts.insert({"\"\"", "\"?\""});
  return texts;
}

}  // namespace

void OptionSpace::learn(const System& system, AnnotationsOf& annotations) {
  for (const Option& option : system.options) {
    const auto [known, is_new] = values_.try_emplace(option.name);
    if (!is_new) continue;
    known->second = values_of(option, system, annotations);
    for (const std::string& value : known->second) {
      if (value != option.value || !option.is_default) singles_.push_back({{option.name, value}});
    }
    combinations_given_ = 0;
  }
}

std::optional<std::vector<Setting>> OptionSpace::next() {
  if (!has_tried_each_value()) return singles_[singles_given_++];
  std::size_t count = values_.size() > 1 ? 1 : 0;
  for (const auto& [name, values] : values_)
    count = std::min(count * std::max<std::size_t>(values.size(), 1), kMostCombinations + 1);
  if (combinations_given_ >= count) return std::nullopt;
  std::vector<Setting> settings;
  std::size_t digits = combinations_given_++;
  for (const auto& [name, values] : values_) {
    if (values.empty()) continue;
    const std::size_t digit = (count > kMostCombinations ? random_() : digits) % values.size();
    settings.push_back({name, *std::next(values.begin(), static_cast<std::ptrdiff_t>(digit))});
    digits /= values.size();
  }
  return settings;
}

}  // namespace unwedge::lint
