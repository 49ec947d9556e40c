#include "kubernetes/audit/status_patch.h"

#include <algorithm>

namespace unwedge::kubernetes::audit {
namespace {

void merge_map(const Body& patch, Body& map);

void merge_conditions(const Body& patch, Body& list) {
  // One unknown item stands for all that the log has not shown.
  if (!list.is_known()) list.items = {{Body::Kind::Unknown}};
  list.kind = Body::Kind::List;
  for (const Body& change : patch.items) {
    const auto has_type = [&](const Body& item) { return item["type"].text == change["type"].text; };
    auto item = std::ranges::find_if(list.items, has_type);
    if (change["$patch"].text == "delete") {
      if (item != list.items.end()) list.items.erase(item);
      continue;
    }
    if (item == list.items.end()) {
      const bool is_new = std::ranges::all_of(list.items, &Body::is_known);
      item = list.items.insert(item, {is_new ? Body::Kind::Absent : Body::Kind::Unknown});
    }
    merge_map(change, *item);
  }
}

void merge_map(const Body& patch, Body& map) {
  for (const Body& change : patch.items) {
    if (change.key.starts_with('$')) continue;
    if (change.kind == Body::Kind::Map) {
      merge_map(change, map.at(change.key));
    } else if (change.kind == Body::Kind::List && change.key == "conditions") {
      merge_conditions(change, map.at(change.key));
    } else {
      // Such a list is merged too, by a key that only the schema knows.
      const bool is_merged = patch["$setElementOrder/" + change.key].has_content();
      map.set(change.key, is_merged ? Body{Body::Kind::Unknown} : change);
    }
  }
}

}  // namespace

void patch_status(const Body& patch, Body& object) {
  if (patch["status"].kind == Body::Kind::Map) merge_map(patch["status"], object.at("status"));
}

}  // namespace unwedge::kubernetes::audit
