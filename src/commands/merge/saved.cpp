#include "commands/merge/saved.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "commands/merge/soundness.h"

namespace unwedge::merge {
namespace {

/// Each type's fields, listed once for saving and for restoring.
template <class Type>
auto fields_of(Type& it) {
  using Plain = std::remove_const_t<Type>;
  if constexpr (std::is_same_v<Plain, Binding>) {
    return std::tie(it.name, it.value);
  } else if constexpr (std::is_same_v<Plain, OptionValue>) {
    return std::tie(it.name, it.value, it.is_default);
  } else if constexpr (std::is_same_v<Plain, Location>) {
    return std::tie(it.file, it.line, it.column);
  } else if constexpr (std::is_same_v<Plain, Warning>) {
    return std::tie(it.code, it.message, it.location);
  } else if constexpr (std::is_same_v<Plain, Diagnostic>) {
    return std::tie(it.code, it.message, it.hint, it.location, it.line_text, it.width);
  } else if constexpr (std::is_same_v<Plain, RunTally::Runs>) {
    return std::tie(it.count, it.first);
  } else if constexpr (std::is_same_v<Plain, RunTally>) {
    return std::tie(it.endings, it.ok_at_horizon, it.steps, it.times_to_goal, it.waited, it.traced,
                    it.reached);
  } else if constexpr (std::is_same_v<Plain, SimulatedStep>) {
    return std::tie(it.number, it.step, it.kind, it.tag, it.enabled, it.time, it.changes);
  } else if constexpr (std::is_same_v<Plain, ExampleRun>) {
    return std::tie(it.ending, it.point, it.run, it.summary, it.timeline, it.saved_finding.text,
                    it.saved_finding.json, it.error);
  } else if constexpr (std::is_same_v<Plain, SweepPoint>) {
    return std::tie(it.swept, it.options, it.horizon, it.tally);
  } else if constexpr (std::is_same_v<Plain, SimulatedScenario>) {
    return std::tie(it.file, it.scenario, it.description, it.points, it.examples, it.warnings);
  } else {
    return std::tie(it.seed, it.is_replay, it.replay_flags, it.studies, it.errors, it.limit, it.seconds);
  }
}

template <class Type>
concept Simple =
    !std::is_class_v<Type> || std::is_same_v<Type, std::string> || requires { typename Type::mapped_type; };
template <class Type>
concept Optional = requires(Type it) { it.has_value(); };

using SharedJson = std::shared_ptr<const Json>;

template <class Type>
Json save(const Type& value) {
  if constexpr (Simple<Type>) {
    return value;
  } else if constexpr (std::is_same_v<Type, Scalar>) {
    return std::visit([](const auto& held) { return Json(held); }, value);
  } else if constexpr (std::is_same_v<Type, std::optional<Limit>>) {
    return value ? name_of(*value) : "";
  } else if constexpr (std::is_same_v<Type, SharedJson>) {
    return value ? value->dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : "";
  } else if constexpr (Optional<Type>) {
    return value ? save(*value) : Json();
  } else {
    Json list = Json::array();
    if constexpr (std::ranges::range<Type>) {
      for (const auto& item : value) list.push_back(save(item));
    } else {
      std::apply([&](const auto&... field) { (list.push_back(save(field)), ...); }, fields_of(value));
    }
    return list;
  }
}

/// The library would cast any number to any other.
template <class Whole>
Whole restored_whole(const Json& json) {
  const bool fits = json.is_number_unsigned()
                        ? std::in_range<Whole>(json.get<std::uint64_t>())
                        : json.is_number_integer() && std::in_range<Whole>(json.get<std::int64_t>());
  if (!fits) throw std::invalid_argument("a whole number is out of range, or is something else");
  return json.get<Whole>();
}

std::optional<Limit> restored_limit(const std::string& name) {
  if (name.empty()) return std::nullopt;
  for (const Limit limit : {Limit::Time, Limit::Memory, Limit::States, Limit::Interrupt}) {
    if (name == name_of(limit)) return limit;
  }
  throw std::invalid_argument("the limit cannot be right");
}

SharedJson restored_finding(const std::string& text) {
  if (text.empty()) return nullptr;
  if (!is_shallow(text) || !Json::accept(text))
    throw std::invalid_argument("a run's finding cannot be right");
  return std::make_shared<const Json>(Json::parse(text));
}

template <class Type>
void restore(const Json& json, Type& value) {
  std::size_t place = 0;
  if constexpr (std::is_enum_v<Type>) {
    value = static_cast<Type>(restored_whole<int>(json));
  } else if constexpr (std::is_integral_v<Type> && !std::is_same_v<Type, bool>) {
    value = restored_whole<Type>(json);
  } else if constexpr (requires { typename Type::mapped_type; }) {
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) restore(item, value[key]);
  } else if constexpr (Simple<Type>) {
    json.get_to(value);
  } else if constexpr (std::is_same_v<Type, Scalar>) {
    value = json.is_boolean()  ? Scalar(json.get<bool>())
            : json.is_number() ? Scalar(restored_whole<std::int64_t>(json))
                               : json.get<std::string>();
  } else if constexpr (std::is_same_v<Type, std::optional<Limit>>) {
    value = restored_limit(json.get<std::string>());
  } else if constexpr (std::is_same_v<Type, SharedJson>) {
    value = restored_finding(json.get<std::string>());
  } else if constexpr (Optional<Type>) {
    if (!json.is_null()) restore(json, value.emplace());
  } else if constexpr (std::ranges::range<Type>) {
    if constexpr (requires { value.resize(0); }) value.resize(json.size());
    for (auto& item : value) restore(json.at(place++), item);
  } else {
    std::apply([&](auto&... field) { (restore(json.at(place++), field), ...); }, fields_of(value));
  }
}

}  // namespace

Json saved_form(const SimulationReport& report) {
  return save(report);
}

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

SimulationReport restored_simulation(const Json& saved) {
  SimulationReport report;
  restore(saved, report);
  require_sound(report);
  return report;
}

std::uint64_t restored_count(const Json& saved) {
  return restored_whole<std::uint64_t>(saved);
}

int restored_int(const Json& saved) {
  return restored_whole<int>(saved);
}

}  // namespace unwedge::merge
