#include "engines/explicit/reduce/group.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace unwedge {
namespace {

/// A name as the member that it lies in sees it.
struct Place {
  std::size_t member = 0;
  std::pair<std::size_t, std::string> local_name;  ///< Which of the member's paths, and what follows it.
};

class Places {
 public:
  explicit Places(const MemberPaths& members) {
    for (std::size_t member = 0; member < members.size(); ++member) {
      for (std::size_t path = 0; path < members[member].size(); ++path)
        paths_[members[member][path].text()] = {member, path};
    }
  }

  std::optional<Place> of(const QualifiedName& name) const {
    std::optional<Place> outermost;
    for (const QualifiedName* at = &name; !at->empty(); at = &at->parent()) {
      if (const auto found = paths_.find(at->text()); found != paths_.end())
        outermost = Place{found->second.first, {found->second.second, name.text_after(*at)}};
    }
    return outermost;
  }

 private:
  std::unordered_map<std::string_view, std::pair<std::size_t, std::size_t>> paths_;
};

/// Sorts named items into members, in matching order. Nothing unless every member has the same names.
template <class Item, class Name>
std::optional<std::vector<std::vector<Item>>> align(const Places& places, std::size_t members,
                                                    std::size_t count, Name name) {
  std::vector<std::vector<Item>> items(members);
  std::vector<std::vector<std::pair<std::size_t, std::string>>> names(members);
  for (std::size_t index = 0; index < count; ++index) {
    if (auto place = places.of(name(index))) {
      items[place->member].push_back(Item(index));
      names[place->member].push_back(std::move(place->local_name));
    }
  }
  if (std::ranges::count(names, names.front()) != std::ssize(names)) return std::nullopt;
  return items;
}

bool names_instances(const System& system, const Variable& variable) {
  return variable.role == Variable::Role::Lock || system.types[variable.type].kind == Type::Kind::Reference;
}

}  // namespace

std::optional<Group> make_group(const System& system, const std::string& name, const MemberPaths& members) {
  const Places places(members);
  auto variables = align<VariableId>(
      places, members.size(), system.variables.size(), [&](std::size_t index) -> const QualifiedName& {
        const Variable& variable = system.variables[VariableId(index)];
        return variable.name_in_subject.empty() ? variable.path : variable.name_in_subject;
      });
  if (!variables) return std::nullopt;
  Group group{name, std::move(*variables)};

  // A type that names only some members is left as it is. If that matters, the members do not behave alike.
  std::map<TypeId, std::optional<std::vector<std::vector<Value>>>> by_type;
  std::map<VariableId, const std::vector<std::vector<Value>>*> pointers;
  for (const VariableId id : system.variables.ids()) {
    const Variable& variable = system.variables[id];
    if (!names_instances(system, variable) || variable.range.low == variable.range.high) continue;
    const auto [entry, is_new] = by_type.try_emplace(variable.type);
    const std::vector<QualifiedName>& names = system.types[variable.type].paths;
    if (is_new) {
      entry->second = align<Value>(places, members.size(), names.size(),
                                   [&](std::size_t index) -> const QualifiedName& { return names[index]; });
    }
    if (!entry->second || entry->second->front().empty()) continue;
    group.pointers.push_back({id, *entry->second});
    pointers[id] = &*entry->second;
  }

  const auto are_alike = [&](VariableId a, VariableId b) {
    if (system.variables[a].range != system.variables[b].range ||
        pointers.contains(a) != pointers.contains(b))
      return false;
    return !pointers.contains(a) || *pointers.at(a) == *pointers.at(b);
  };
  for (const auto& member : group.variables) {
    if (!std::ranges::equal(member, group.variables.front(), are_alike)) return std::nullopt;
  }
  if (group.variables.front().empty() && group.pointers.empty()) return std::nullopt;
  return group;
}

Renaming renaming_for(const System& system, const Group& group, std::span<const std::uint32_t> order) {
  Renaming renaming;
  for (const Group::Pointer& pointer : group.pointers) {
    std::vector<Value>& values = renaming.values[pointer.variable];
    values.resize(system.variables[pointer.variable].range.high + 1);
    std::iota(values.begin(), values.end(), 0);
    for (std::size_t place = 0; place < order.size(); ++place) {
      for (std::size_t part = 0; part < pointer.values[place].size(); ++part) {
        values[pointer.values[order[place]][part]] = pointer.values[place][part];
      }
    }
  }
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (order[place] == place) continue;
    for (std::size_t slot = 0; slot < group.variables[place].size(); ++slot) {
      renaming.variables[group.variables[order[place]][slot]] = group.variables[place][slot];
    }
  }
  return renaming;
}

}  // namespace unwedge
