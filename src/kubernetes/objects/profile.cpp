#include "kubernetes/objects/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/phrases.h"
#include "kubernetes/objects/built_in_profiles.h"
#include "kubernetes/yaml/reader.h"

namespace unwedge::kubernetes {
namespace {

Node filled_in(Node node, const Object& resource, const Node& item) {
  // ${item.name} is a field of the current item of `for_each`.
  for (std::size_t at = 0; (at = node.text.find("${item.", at)) != std::string::npos;) {
    const std::size_t end = std::min(node.text.find('}', at), node.text.size());
    const std::string value = item.at(node.text.substr(at + 7, end - at - 7)).text;
    node.text.replace(at, end + 1 - at, value);
    at += value.size();
  }
  node.text = kubernetes::filled_in(node.text, resource);
  for (Node& child : node.children) child = filled_in(std::move(child), resource, item);
  return node;
}

bool applies(const Node& entry, const Object& resource) {
  const Node& needed = resource.body.at(entry["when"].text);
  return (!entry["when"] || (needed && needed.boolean() != false)) &&
         resource.body.at(entry["unless_off"].text).boolean() != false;
}

void copy_tolerations(const Node& tolerations, Node& body) {
  Node* pod = &body;
  for (const char* key : {"spec", "template", "spec"}) pod = pod != nullptr ? pod->find(key) : nullptr;
  if (pod == nullptr || tolerations.items().empty()) return;
  pod->children.insert(pod->children.begin(), tolerations)->key = "tolerations";
}

/// What is created for a cluster-scoped resource goes where the operator is.
const Object* neighbour_of(const Object& resource, const Profile& profile, const Inventory& inventory) {
  if (!resource.namespace_name.empty()) return &resource;
  const auto found = std::ranges::find_if(inventory.objects(), [&](const Object& object) {
    return object.is("Deployment") && object.name.find(profile.name()) != std::string::npos;
  });
  return found == inventory.objects().end() ? &resource : &*found;
}

void create(const Profile& profile, const Node& entry, const Object& resource, Inventory& inventory) {
  Object object = object_from(entry["object"], profile.file);
  copy_tolerations(resource.body.at(entry["tolerations"].text), object.body);
  if (object.namespace_name.empty()) {
    const Object& neighbour = *neighbour_of(resource, profile, inventory);
    object.namespace_name = neighbour.namespace_name;
    object.namespace_is_known = neighbour.namespace_is_known;
  }
  object.origin = Object::Origin::Profile;
  object.location = resource.location;
  object.source = resource.source;
  object.owner = &resource;
  object.behaviour = {.deleted_by_finalizer = entry["deleted_by"].text == "finalizer",
                      .awaited = entry["awaited"].boolean() == true,
                      .leaves_cordoned_node = entry["leaves_cordoned_node"].boolean() == true,
                      .starts_after = entry["starts_after"].text,
                      .dra_driver = entry["dra_driver"].text};
  inventory.add(std::move(object));
}

void require_valid_entry(const Node& entry, const Profile& profile) {
  require_keys(entry, profile.file,
               {"when", "unless_off", "for_each", "tolerations", "object", "deleted_by", "awaited",
                "leaves_cordoned_node", "starts_after", "dra_driver"});
  const auto require = [&](bool condition, const char* message) {
    if (!condition) refuse_at({profile.file, entry.line, entry.column}, "bad-profile", message);
  };
  const std::string deleter = entry["deleted_by"].text_or("owner");
  require(entry["object"].kind == Node::Kind::Mapping, "each entry of creates needs an object");
  require(deleter == "owner" || deleter == "finalizer", "deleted_by must be owner or finalizer");
  for (const char* flag : {"awaited", "leaves_cordoned_node"}) {
    require(!entry[flag] || entry[flag].boolean(), "awaited and leaves_cordoned_node must be true or false");
  }
  require(!profile.finalizer().empty() || (deleter == "owner" && entry["awaited"].boolean() != true),
          "this entry speaks of a finalizer, and the profile names none");
}

}  // namespace

void require_keys(const Node& mapping, const std::string& file, const std::vector<std::string>& known) {
  const std::string all = "the keys are: " + listed(known);
  if (mapping.kind != Node::Kind::Mapping) {
    refuse_at({file, mapping.line, mapping.column}, "bad-config", "this must be a mapping", all);
  }
  for (const Node& entry : mapping.entries()) {
    if (std::ranges::count(known, entry.key) > 0) continue;
    const std::string near = suggest(entry.key, known);
    refuse_at({file, entry.line, entry.column}, "bad-config", fmt::format("unknown key '{}'", entry.key),
              near.empty() ? all : near);
  }
}

std::string filled_in(std::string_view text, const Object& object) {
  std::string result;
  for (std::size_t open = 0; (open = text.find("${")) != std::string_view::npos;) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string_view field = text.substr(open + 2, close - open - 2);
    const std::size_t fallback = field.find(":-");
    result += text.substr(0, open);
    result += object.body.at(field.substr(0, fallback))
                  .text_or(fallback == std::string_view::npos ? "" : field.substr(fallback + 2));
    text.remove_prefix(close + 1);
  }
  return result + std::string(text);
}

Profiles::Profiles(const std::vector<std::string>& paths) {
  for (const LibraryFile& file : built_in_profiles()) {
    read(fmt::format("<profiles>/{}", file.name), std::string(file.text));
  }
  for (const std::string& path : paths) {
    for (const std::string& file : manifest_files(path)) read(file, read_bytes(file));
  }
}

void Profiles::read(const std::string& file, std::string bytes) {
  for (Document& document : read_documents(file, std::move(bytes))) {
    const Profile& profile = profiles_.emplace_back(Profile{file, std::move(document.root)});
    const Node& body = profile.body;
    require_keys(body, file, {"profile", "group", "kind", "finalizer", "cleanup_account", "note", "creates"});
    for (const char* key : {"profile", "group", "kind"}) {
      if (!body[key].text.empty()) continue;
      refuse_at({file, body.line, body.column}, "bad-profile", fmt::format("this profile has no '{}'", key));
    }
    if (const Node& creates = body["creates"]; creates && creates.kind != Node::Kind::Sequence) {
      refuse_at({file, creates.line, creates.column}, "bad-profile", "creates must be a list");
    }
    for (const Node& entry : body["creates"].items()) require_valid_entry(entry, profile);
  }
}

const Profile* Profiles::find(const std::string& group, const std::string& kind) const {
  for (const Profile& profile : profiles_ | std::views::reverse) {
    const std::string& covered = profile.body["kind"].text;
    const std::string& domain = profile.body["group"].text;
    if ((covered == kind || covered == "*") &&
        (domain == group || (domain.starts_with("*.") && group.ends_with(domain.substr(1))))) {
      return &profile;
    }
  }
  return nullptr;
}

void Profiles::apply(Inventory& inventory) const {
  const std::size_t given = inventory.objects().size();
  for (std::size_t index = 0; index < given; ++index) {
    const Object& resource = inventory.objects()[index];
    const Profile* profile = resource.is_custom() ? find(resource.group, resource.kind) : nullptr;
    if (profile == nullptr) continue;
    if (const Node& note = profile->body["note"]) {
      inventory.gaps.push_back({"profile",
                                fmt::format("{} is modelled by the profile {}. {}", resource.title(),
                                            profile->name(), filled_in(note.text, resource)),
                                resource.location});
    }
    for (const Node& entry : profile->body["creates"].items()) {
      if (!applies(entry, resource)) continue;
      const Node& each = entry["for_each"];
      for (const Node& item : each ? resource.body.at(each.text).items() : std::span(&each, 1)) {
        create(*profile, filled_in(entry, resource, item), resource, inventory);
      }
    }
  }
}

}  // namespace unwedge::kubernetes
